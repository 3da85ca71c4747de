import { h } from "../lib/dom.js";
import { refresh } from "../lib/navigation.js";
import { button, iconButton } from "./buttons.js";
import { form } from "./form.js";
import { toast } from "./toast.js";

/** A native modal dialog, which holds the focus, closes on Escape, and gives the focus back. */
export function dialog(title, ...content) {
  const element = h(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    h(
      "header",
      h("h2", title),
      iconButton("close", "Close", () => element.close()),
    ),
    h("div.stack", content),
  );
  document.body.append(element);
  element.showModal();
  element.querySelector("input:enabled, textarea, select, .form-buttons button")?.focus();
  return element;
}

/** Once `onSubmit` succeeds, the dialog closes and `after` gets its result. By default the page is then redrawn. */
export function formDialog({ title, intro, done, onSubmit, after = refresh, ...rest }) {
  const entry = form({
    ...rest,
    cancel: button("Cancel", () => element.close()),
    async onSubmit(values) {
      const result = await onSubmit(values);
      element.close();
      if (done) toast(done);
      await after(result);
    },
  });
  const element = dialog(title, intro && h("p.muted", intro), entry);
}

/** For what cannot be undone. With no fields, the focus starts on Cancel. */
export const confirmDialog = (options) => formDialog({ kind: "danger", ...options });
