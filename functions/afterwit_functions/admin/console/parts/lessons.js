/** A skill's lessons, each with how its tool's calls went before and after. */

import { get, post, SKILLS } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, number, percent } from "../lib/format.js";
import { refresh } from "../lib/navigation.js";
import { can } from "../lib/session.js";
import { button } from "../ui/buttons.js";
import { section } from "../ui/layout.js";
import { list } from "../ui/lists.js";
import { badge, meta, prose, status } from "../ui/text.js";
import { toast } from "../ui/toast.js";

export async function lessons(skill) {
  if (!skill.lessons.length) return null;
  if (skill.status !== "applied") {
    return section(
      { title: "Lessons" },
      list(skill.lessons, ({ sentence }) => h("li.padded", prose(sentence))),
    );
  }
  const effect = await get(`${SKILLS}/${skill.id}/effect`);
  return section(
    { title: "Lessons and their effect", intro: "The share of the tool's calls that broke the lesson." },
    list(effect.lessons, (lesson) => measured(skill, lesson)),
  );
}

function measured(skill, { sentence, before, after, verdict, guard, blocked, key }) {
  async function toggle() {
    await post(`${SKILLS}/${skill.id}/guard`, { guard: !guard, key });
    toast(
      guard
        ? "Calls that break the lesson go through again."
        : "Calls that break the lesson now get it as their answer.",
    );
    await refresh();
  }
  return h(
    "li.padded.stack",
    h("div.row", status(verdict), guard && badge("Guard is on", "info")),
    prose(sentence),
    h("div.periods", period("Before", before, "bad"), period("After", after, "good")),
    meta(
      `Failure rate ${percent(before.failure_rate)} before, ${percent(after.failure_rate)} after`,
      blocked && `Guards answered ${counted(blocked, "call")}`,
    ),
    can("admin") &&
      h(
        "div.row",
        button(guard ? "Turn the guard off" : "Turn the guard on", toggle, { kind: "compact" }),
        h("span.hint", "A guard answers a call that breaks the lesson, without sending it on."),
      ),
  );
}

const period = (label, { calls, broken, broken_rate }, tone) => [
  h("span.muted", label),
  h(`div.meter.${tone}`, { "--share": broken_rate ?? 0 }),
  h("span.figure", calls ? `${percent(broken_rate)} (${number(broken)} of ${number(calls)})` : "No calls"),
];
