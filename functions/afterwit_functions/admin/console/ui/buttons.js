import { h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { toastError } from "./toast.js";

/** While its action runs, a button shows that it is busy and ignores clicks. A failure becomes a toast. */
export function button(label, action, { kind = "", symbol, ...attributes } = {}) {
  const element = h(`button.button.${kind}`, { type: "button", ...attributes }, symbol && icon(symbol), label);
  element.addEventListener("click", ({ detail: clicks }) => {
    // The second half of a double click could land on whatever has moved into this place.
    if (clicks < 2) whileBusy(element, () => action(element)).catch(toastError);
  });
  return element;
}

export const addButton = (label, action) => button(label, action, { kind: "primary", symbol: "plus" });

export const iconButton = (symbol, label, action) =>
  button("", action, { kind: "quiet.square", symbol, "aria-label": label, title: label });

export const linkButton = (label, href, kind = "") => h(`a.button.${kind}`, { href }, label);

/** Not `disabled`, which would drop the keyboard's focus. */
export async function whileBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } finally {
    element.ariaBusy = null;
  }
}
