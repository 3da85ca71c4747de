import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { storeKey } from "../lib/session.js";
import { form } from "../ui/form.js";
import { logo } from "../ui/icons.js";
import { callout } from "../ui/states.js";
import { prose } from "../ui/text.js";

const FIELDS = [
  { name: "key", label: "API key", type: "password", required: true, autocomplete: "current-password" },
  { name: "remember", label: "Stay signed in on this device", type: "checkbox" },
];

export function signIn(onSignedIn, reason) {
  document.title = "Sign in · Afterwit";
  const entry = form({
    fields: FIELDS,
    submit: "Sign in",
    async onSubmit({ key, remember }) {
      if (!/^[!-~]+$/.test(key.trim())) throw new Error("That is not an API key. Paste it just as it was shown.");
      await request("GET", "/api/me", { key: key.trim() });
      storeKey(key.trim(), remember);
      await onSignedIn();
    },
  });
  queueMicrotask(() => entry.elements.key.focus());
  return h(
    "main.sign-in",
    logo(),
    h("h1", "Sign in to Afterwit"),
    h("p.muted", "Review what your agents have learned."),
    h("div.card.padded.stack", reason && callout("warn", "You were signed out. ", reason), entry),
    h(
      "div.small.muted",
      prose("Your admin gives you a key. On a new installation, `afterwit serve` prints the first."),
    ),
  );
}
