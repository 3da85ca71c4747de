import { finish, post, SKILLS } from "../lib/api.js";
import { counted, sentence } from "../lib/format.js";
import { h } from "../lib/dom.js";
import { currentRoute, refresh } from "../lib/navigation.js";
import { button } from "../ui/buttons.js";
import { toast } from "../ui/toast.js";
import { countWaiting } from "./waiting.js";

const NAMES = {
  mine_lessons: "Learn from fixed errors",
  generate_skills: "Generate skills",
  merge_skills: "Consolidate skills",
  distil_sessions: "Distil sessions",
};

export const runName = (kind) => NAMES[kind] ?? sentence(kind);

/** The counts in a run's result that are not zero. */
export function runSummary({ status, result, error }) {
  if (status !== "succeeded") return error;
  const counts = [result, result?.from_errors, result?.from_intents].flatMap((part) => Object.entries(part ?? {}));
  const said = counts.filter(([, count]) => typeof count === "number" && count);
  return said.map(([name, count]) => `${sentence(name)}: ${count}`).join(", ") || "Nothing to do";
}

/** The three ways to look for proposals, and the line that tells how the look goes. */
export function learningButtons() {
  const progress = h("p.progress.muted.small", { role: "status" });
  const learn = (label, route, title) =>
    button(
      label,
      async () => {
        const report = (status) => (progress.textContent = `${label}: ${status}…`);
        report("starting");
        const run = post(`${SKILLS}/${route}`).then((started) => finish(started, report));
        const result = await run.finally(() => (progress.textContent = ""));
        toast(`${found(result)} ${result.notice ?? ""}`);
        await (currentRoute().section === "review" ? refresh() : countWaiting());
      },
      { title },
    );
  return [
    progress,
    learn("Learn from fixed errors", "propose-from-errors", "Find calls that failed, and what made them work"),
    learn("Generate", "generate", "Also have the model read members' intents"),
    learn("Consolidate", "consolidate", "Propose merges of skills that overlap"),
  ];
}

function found(result) {
  const tallies = [result, result.from_errors, result.from_intents].flatMap((each) => [each, each?.retirements]);
  const count = tallies.reduce((sum, tally) => sum + (tally?.proposed ?? 0), 0);
  return count ? `Found ${counted(count, "new proposal")}.` : "Found nothing new to propose.";
}
