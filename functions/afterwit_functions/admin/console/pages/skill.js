import { all, get, patch, post, SKILLS } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, namesOf } from "../lib/format.js";
import { href, refresh } from "../lib/navigation.js";
import { can } from "../lib/session.js";
import { loadFolders } from "../parts/folders.js";
import { lessons } from "../parts/lessons.js";
import { editSkill, loadOwners, ownerOf, SOURCES } from "../parts/skill-forms.js";
import { countWaiting } from "../parts/waiting.js";
import { button, linkButton } from "../ui/buttons.js";
import { entry, facts, padded, page, section } from "../ui/layout.js";
import { list } from "../ui/lists.js";
import { callout } from "../ui/states.js";
import { folded, inline, markdown, meta, prose, status, time } from "../ui/text.js";
import { toast } from "../ui/toast.js";

export default async function skillPage({ id }) {
  const path = `${SKILLS}/${id}`;
  const [skill, versions, owners, folders] = await Promise.all([
    get(path),
    all(`${path}/versions`),
    loadOwners(),
    loadFolders(),
  ]);
  const link = (other, label) => h("p", h("a", { href: href("skills", other) }, label));
  const about = facts({
    Status: status(skill.status),
    "Why it was dismissed": skill.dismissed_reason && [
      skill.dismissed_reason,
      skill.replaced_by && link(skill.replaced_by, "See what replaced it"),
    ],
    Source: SOURCES[skill.source],
    "Belongs to": owners[ownerOf(skill)],
    Folder: namesOf(folders, "path")[skill.folder_id],
    "Name for clients": h("span.mono", skill.name),
    Replaces: skill.replaces.length > 0 && skill.replaces.map((other, index) => link(other, `Original ${index + 1}`)),
    Applied: skill.applied_at && time(skill.applied_at),
    Fetched: counted(skill.use_count, "time"),
    "Taken from": skill.source_url,
    Licence: skill.license,
  });
  const wording = facts({
    "When to use it": prose(skill.when_to_use),
    Instruction: prose(skill.instruction),
    Procedure: skill.procedure && folded(skill.procedure, markdown),
  });
  const edit =
    skill.kind !== "retirement" && button("Edit", () => editSkill(skill, owners, folders), { symbol: "edit" });
  return page(
    {
      title: inline(skill.title),
      back: { href: href("skills"), label: "Skills" },
      actions: can("admin") && [decisions(skill), edit],
    },
    skill.warning && callout("warn", skill.warning),
    h(
      "div.columns.narrow-aside",
      h("div.stack", h("div.card", padded(wording)), await lessons(skill), history(skill, versions)),
      h("aside.card", padded(about)),
    ),
  );
}

function decisions(skill) {
  const decide = (decision, done, opposite) => async () => {
    await post(`${SKILLS}/${skill.id}/${decision}`);
    toast(done, { undo: opposite && decide(opposite, "Undone.") });
    await Promise.all([refresh(), countWaiting()]);
  };
  if (skill.status === "pending") return linkButton("Review it", href("review", "", { kind: skill.kind }), "primary");
  if (skill.status === "dismissed") return button("Restore", decide("restore", "Restored the skill.", "dismiss"));
  return [
    skill.kind !== "skill" &&
      button(`Undo the ${skill.kind}`, decide("undo", "What it replaced is served again.", "apply")),
    skill.kind !== "retirement" && button("Dismiss", decide("dismiss", "Agents no longer get this skill.", "restore")),
  ];
}

function history(skill, versions) {
  const earlier = versions.filter(({ version }) => version !== skill.version).sort((a, b) => b.version - a.version);
  async function revert({ title, when_to_use, instruction, procedure, version }) {
    await patch(`${SKILLS}/${skill.id}`, { title, when_to_use, instruction, procedure, version: skill.version });
    toast(`The skill reads as version ${version} again.`);
    await refresh();
  }
  const row = (old) =>
    entry(
      [
        meta(`Version ${old.version}`, time(old.created_at)),
        h("span.title", inline(old.title)),
        prose(old.instruction),
      ],
      can("admin") &&
        button("Revert", () => revert(old), { kind: "compact", "aria-label": `Revert to version ${old.version}` }),
    );
  return section(
    { title: "History" },
    earlier.length ? list(earlier, row) : padded(h("p.muted", "It has not been edited.")),
  );
}
