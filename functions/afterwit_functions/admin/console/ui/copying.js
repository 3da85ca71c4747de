import { h } from "../lib/dom.js";
import { button } from "./buttons.js";
import { dialog } from "./dialogs.js";
import { callout } from "./states.js";

const COPIED_MS = 1500;

export function copyable(text, what) {
  const code = h("pre", text);
  async function copy(element) {
    // Selected too, for a browser that offers no clipboard.
    getSelection().selectAllChildren(code);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(text);
    element.textContent = "Copied";
    setTimeout(() => (element.textContent = "Copy"), COPIED_MS);
  }
  return h("div.copyable", code, button("Copy", copy, { kind: "compact", "aria-label": `Copy ${what}` }));
}

export function showSecret(title, secret, advice) {
  const element = dialog(
    title,
    callout("warn", `This is shown only once. ${advice}`),
    copyable(secret, "the secret"),
    h(
      "div.row.form-buttons",
      button("Done", () => element.close(), { kind: "primary" }),
    ),
  );
}
