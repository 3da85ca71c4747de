import { fill, h } from "../lib/dom.js";
import { whileBusy } from "./buttons.js";
import { field } from "./fields.js";
import { callout } from "./states.js";

/** A refusal is shown in the form, which keeps what was typed. A field with `when(values)` shows only if that holds. */
export function form({ fields = [], submit, kind = "primary", cancel, onSubmit }) {
  const parts = fields.filter(Boolean).map((spec) => ({ ...spec, ...field(spec) }));
  const valuesOf = (some) => Object.fromEntries(some.map(({ name, read }) => [name, read()]));
  const problem = h("div", { role: "alert" });
  const send = h(`button.button.${kind}`, { type: "submit" }, submit);
  const element = h(
    "form.form",
    { oninput: showRelevant, onsubmit },
    parts.map((part) => part.element),
    problem,
    h("div.row.form-buttons", cancel, send),
  );

  function showRelevant() {
    const values = valuesOf(parts);
    for (const part of parts.filter(({ when }) => when)) {
      part.element.hidden = !part.when(values);
      for (const control of part.element.querySelectorAll("[name]")) control.disabled = part.element.hidden;
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    fill(problem);
    for (const control of element.elements) control.ariaInvalid = null;
    whileBusy(send, () => onSubmit(valuesOf(parts.filter((part) => !part.element.hidden)))).catch(explain);
  }

  /** The API starts a refusal with the name of the field at fault. */
  function explain({ message }) {
    const part = parts.find(({ name }) => message.startsWith(`${name}: `));
    fill(problem, callout("bad", part ? part.label + message.slice(part.name.length) : message));
    problem.scrollIntoView({ block: "nearest" });
    const control = part?.element.querySelector("[name]");
    control?.setAttribute("aria-invalid", "true");
    control?.focus();
  }

  showRelevant();
  return element;
}

/** The values that differ from how an item stands, so that saving does not undo a teammate's change to the rest. */
export function changed(values, item) {
  const differs = ([name, value]) => JSON.stringify(value) !== JSON.stringify(item[name]);
  return Object.fromEntries(Object.entries(values).filter(differs));
}
