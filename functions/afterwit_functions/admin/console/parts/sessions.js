import { post, remove } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { number, sentence } from "../lib/format.js";
import { refresh } from "../lib/navigation.js";
import { can, session } from "../lib/session.js";
import { button, iconButton } from "../ui/buttons.js";
import { confirmDialog, dialog } from "../ui/dialogs.js";
import { entry } from "../ui/layout.js";
import { list, paged, table } from "../ui/lists.js";
import { empty } from "../ui/states.js";
import { badge, folded, meta, time } from "../ui/text.js";

const pathOf = ({ id }) => `/api/sessions/${encodeURIComponent(id)}`;

export async function sessions() {
  const columns = {
    Session: (each) =>
      each.forgotten_at ? [each.id, " ", badge("Forgotten")] : button(each.id, () => read(each), { kind: "as-link" }),
    Project: (each) => each.project,
    For: (each) => (each.scope === "personal" ? "Only you" : "Everyone"),
    "#Messages": (each) => number(each.message_count),
    "#Uploaded": (each) => time(each.created_at),
    "": (each) =>
      (can("admin") || each.member_id === session.me.id) && [
        each.forgotten_at &&
          button("Restore", () => post(`${pathOf(each)}/restore`).then(refresh), { kind: "compact" }),
        iconButton("trash", `Forget ${each.id}`, () => forget(each)),
      ],
  };
  const none = empty("history", "No sessions yet", "Upload your agents' transcripts with `afterwit ingest PATH`.");
  return h("div.card", await paged("/api/sessions", { all: true }, (items) => table(items, columns), none));
}

async function read(transcript) {
  const row = (message) => entry([meta(message.speaker ?? sentence(message.role)), folded(message.content)]);
  dialog(
    transcript.id,
    await paged(`${pathOf(transcript)}/messages`, {}, (items) => list(items, row), "It has no messages."),
  );
}

function forget(transcript) {
  confirmDialog({
    title: `Forget “${transcript.id}”?`,
    intro: "Its messages and unpromoted units are hidden from recall. You can restore them.",
    fields: [
      { name: "purge_shared", label: "Its documents too", type: "checkbox", hint: "A document quotes its session." },
      { name: "hard", label: "Erase it for good", type: "checkbox", hint: "This cannot be undone." },
    ],
    submit: "Forget it",
    done: "Forgot the session.",
    onSubmit: (manner) => remove(pathOf(transcript), manner),
  });
}
