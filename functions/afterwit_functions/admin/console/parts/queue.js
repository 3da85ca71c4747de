/** The review queue: its cards, their selection, and decisions with their undo. */

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, sentence } from "../lib/format.js";
import { currentRoute, refresh } from "../lib/navigation.js";
import { button, whileBusy } from "../ui/buttons.js";
import { formDialog } from "../ui/dialogs.js";
import { changed } from "../ui/form.js";
import { toast, toastError } from "../ui/toast.js";
import { isEditable, proposal } from "./proposal.js";
import { countWaiting } from "./waiting.js";

const DONE = { apply: "Applied", dismiss: "Dismissed" };
const ROWS = { title: 0, topic: 0, when_to_use: 2, text: 14, procedure: 8 };

/** Decisions that can be taken back, the latest last. They outlive a redraw. */
const undoable = [];

export const undoLast = () => undo(undoable.at(-1));

/** `onGone(items)` hears of those that no longer wait. */
export function queueOf(items, onGone) {
  const cards = new Map();
  for (const item of items) {
    const [apply, dismiss] = ["apply", "dismiss"].map((decision) => () => decide(decision, [item]));
    cards.set(item, proposal(item, { apply, dismiss, edit: () => edit(item) }));
  }
  const box = (item) => cards.get(item).querySelector(".pick");
  const selected = () => [...cards.keys()].filter((item) => box(item).checked);
  const current = () => [...cards.keys()].find((item) => cards.get(item).contains(document.activeElement));
  const selectAll = h("input", { type: "checkbox", "aria-label": "Select all", onchange: pickAll });
  const count = h("span");
  const bulk = h(
    "div.row",
    button("Dismiss", () => decide("dismiss", selected()), { "aria-label": "Dismiss selected" }),
    button("Apply", () => decide("apply", selected()), { kind: "primary", "aria-label": "Apply selected" }),
  );
  const bar = h("div.toolbar.bulk", h("label", selectAll, count), bulk);
  const element = h("div.stack", { onchange: showSelection }, bar, [...cards.values()]);

  function pickAll() {
    for (const item of cards.keys()) box(item).checked = selectAll.checked;
  }

  function showSelection() {
    const { length } = selected();
    selectAll.checked = length === cards.size;
    selectAll.indeterminate = length > 0 && length < cards.size;
    count.textContent = length ? `${length} selected` : "Select all";
    bulk.hidden = !length;
  }

  const decide = (decision, chosen) =>
    whileBusy(cards.get(chosen[0]), async () => {
      const { done, refusal } = await send(decision, chosen);
      await settle(decision, done);
      if (!refusal) return;
      toastError(refusal);
      await refresh();
    });

  function edit(item) {
    const fields = Object.entries(item.editable).map(([name, value]) => {
      const shape = ROWS[name] === 0 ? {} : { type: "textarea", rows: ROWS[name] ?? 5 };
      return { name, value, label: sentence(name), required: true, ...shape };
    });
    formDialog({
      title: "Edit and apply",
      fields,
      submit: "Save and apply",
      onSubmit: (values) =>
        post(`/api/review/${item.id}/apply`, { edits: changed(values, item.editable), version: item.version }),
      after: () => settle("apply", [item]),
    });
  }

  async function settle(decision, done) {
    if (!done.length) return;
    undoable.at(-1)?.toast.remove();
    const record = { items: done };
    record.toast = toast(`${DONE[decision]} ${named(done)}.`, { undo: () => undo(record) });
    undoable.push(record);
    const place = [...cards.keys()].indexOf(done[0]);
    for (const item of done) {
      cards.get(item)?.remove();
      cards.delete(item);
    }
    showSelection();
    focusAt(place);
    await onGone(done);
  }

  function focusAt(place) {
    const card = [...cards.values()][Math.max(0, Math.min(place, cards.size - 1))];
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: "nearest" });
  }

  const move = (step) => focusAt([...cards.keys()].indexOf(current()) + step);
  const onCurrent = (act) => () => current() && act(current());
  showSelection();
  return {
    element,
    keys: {
      j: () => move(1),
      k: () => move(-1),
      x: onCurrent((item) => box(item).click()),
      a: onCurrent((item) => decide("apply", [item])),
      d: onCurrent((item) => decide("dismiss", [item])),
      e: onCurrent((item) => isEditable(item) && edit(item)),
    },
  };
}

async function undo(record) {
  if (!undoable.includes(record)) return;
  undoable.splice(undoable.indexOf(record), 1);
  const { done, refusal } = await send("undo", record.items.toReversed()).catch((error) => {
    undoable.push(record);
    throw error;
  });
  record.toast.remove();
  if (refusal) toastError(refusal);
  if (done.length) toast(`Put ${named(done)} back in the queue.`);
  await Promise.all([refresh(), currentRoute().section !== "review" && countWaiting()]);
  document.getElementById(`title-${done[0]?.id}`)?.closest("article").focus();
}

/** Each item's version goes with it, so that what is applied is what was read. */
async function send(decision, items) {
  const versions = Object.fromEntries(items.filter((item) => item.version).map((item) => [item.id, item.version]));
  const reply = await post("/api/review/decisions", { decision, ids: items.map((item) => item.id), versions });
  const errors = reply.items.map(({ error }) => error);
  const refused = items.filter((_, index) => errors[index]);
  return {
    done: items.filter((_, index) => !errors[index]),
    refusal: refused.length > 0 && new Error(`Could not ${decision} ${named(refused)}. ${errors.find(Boolean)}`),
  };
}

const named = (items) =>
  items.length === 1 ? `“${items[0].title.replaceAll("`", "")}”` : counted(items.length, "item");
