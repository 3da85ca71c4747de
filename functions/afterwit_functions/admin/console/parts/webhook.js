import { get, nullIfMissing, put, remove } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { refresh } from "../lib/navigation.js";
import { button } from "../ui/buttons.js";
import { showSecret } from "../ui/copying.js";
import { confirmDialog, formDialog } from "../ui/dialogs.js";
import { facts } from "../ui/layout.js";
import { callout } from "../ui/states.js";
import { time } from "../ui/text.js";

const PATH = "/api/review/webhook";

export async function webhook() {
  const present = await get(PATH).catch(nullIfMissing);
  return h(
    "div.stack",
    present
      ? facts({ "Sends to": present.host, "Last sent": time(present.last_sent_at) })
      : h("p.muted", "None is set."),
    present?.last_error && callout("bad", "The last delivery failed. ", present.last_error),
    h(
      "div.row.form-buttons",
      present && button("Remove", erase, { kind: "quiet" }),
      button(present ? "Change the URL" : "Set a webhook", set),
    ),
  );
}

function set() {
  formDialog({
    title: "The review webhook",
    fields: [
      { name: "url", label: "URL", type: "url", required: true, placeholder: "https://hooks.example.com/afterwit" },
    ],
    submit: "Save",
    onSubmit: (body) => put(PATH, body),
    async after({ secret }) {
      await refresh();
      showSecret("The signing secret", secret, "A receiver needs it only to verify the signature.");
    },
  });
}

function erase() {
  confirmDialog({
    title: "Remove the webhook?",
    intro: "Its signing secret goes with it.",
    submit: "Remove it",
    onSubmit: () => remove(PATH),
  });
}
