import { finish, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { href } from "../lib/navigation.js";
import { can } from "../lib/session.js";
import { button } from "../ui/buttons.js";
import { confirmDialog } from "../ui/dialogs.js";
import { entry, section } from "../ui/layout.js";
import { list, paged } from "../ui/lists.js";
import { empty } from "../ui/states.js";
import { badge, inline, meta, time } from "../ui/text.js";
import { toast } from "../ui/toast.js";

const consolidate = async (options) => finish(await post("/api/knowledge/consolidate", options));

export async function pruning() {
  const row = ({ id, action, topic, relevance, created_at }) =>
    entry(
      [
        h("a.title", { href: href("knowledge", id) }, inline(topic)),
        meta(
          action === "archive" ? "A newer document supersedes it" : `Never recalled, relevance ${relevance} of 10`,
          time(created_at),
        ),
      ],
      action === "archive" ? badge("To be archived", "warn") : badge("To be deleted", "bad"),
    );
  const none = empty(
    "check",
    "Nothing to prune",
    "Old units that nobody recalled, and superseded documents, appear here.",
  );
  return section(
    {
      title: "What pruning would take",
      intro: "Of the units that you can see.",
      actions: can("admin") && button("Prune…", confirm),
    },
    await paged("/api/knowledge/prune-candidates", {}, (items) => list(items, row), none),
  );
}

/** A dry run first, since pruning also takes personal units that no admin can list. */
async function confirm() {
  const { would_delete, would_archive } = (await consolidate({ prune: true })).prune;
  if (!would_delete && !would_archive) return toast("There is nothing to prune.");
  confirmDialog({
    title: "Prune the workspace?",
    intro: `This deletes ${counted(would_delete, "unit")} for good and archives ${counted(would_archive, "document")}, members' personal ones included. The sessions' messages stay.`,
    submit: "Prune",
    done: "Pruned the workspace.",
    onSubmit: () => consolidate({ prune: true, apply: true }),
  });
}
