import { fill, h } from "../lib/dom.js";
import { refresh } from "../lib/navigation.js";
import { can } from "../lib/session.js";
import { queueOf, undoLast } from "../parts/queue.js";
import { learningButtons } from "../parts/runs.js";
import { KINDS, loadWaiting, showWaiting } from "../parts/waiting.js";
import { button } from "../ui/buttons.js";
import { dialog } from "../ui/dialogs.js";
import { segments, toolbar } from "../ui/filters.js";
import { page } from "../ui/layout.js";
import { empty } from "../ui/states.js";
import { toastError } from "../ui/toast.js";

const SHORTCUTS = {
  J: "Next item",
  K: "Previous item",
  A: "Apply this item",
  E: "Edit it, then apply",
  D: "Dismiss it",
  X: "Select it",
  U: "Undo the last decision",
  "?": "Show these keys",
};

export default async function review({ query, signal }) {
  let { items, next_cursor: hasMore } = await loadWaiting();
  const kind = items.some((item) => item.kind === query.kind) ? query.kind : "";
  const ofKind = (wanted) => items.filter((item) => !wanted || item.kind === wanted);
  const filters = toolbar();

  function drawFilters() {
    const present = Object.keys(KINDS).filter((each) => ofKind(each).length);
    const options = ["", ...present].map((each) => [each, `${KINDS[each]?.[0] ?? "All"} ${ofKind(each).length}`]);
    const help = button(["Shortcuts", h("kbd", "?")], showShortcuts, { kind: "quiet.apart.keyboard-only" });
    fill(filters, segments("kind", Object.fromEntries(options), kind), help);
  }

  const queue = queueOf(ofKind(kind), async (gone) => {
    items = items.filter((item) => !gone.includes(item));
    showWaiting(items.length, hasMore);
    drawFilters();
    if (!ofKind(kind).length || signal.aborted) await refresh();
  });
  drawFilters();
  listen({ ...queue.keys, u: undoLast, "?": showShortcuts }, signal);
  return page(
    {
      title: "Review",
      intro: "Nothing reaches agents until you apply it, and you can undo it.",
      actions: can("admin") && learningButtons(),
    },
    items.length ? [filters, queue.element] : h("div.card", nothingWaits()),
    hasMore && h("p.muted", "More are waiting. They appear once these are decided."),
  );
}

function nothingWaits() {
  const text = can("admin")
    ? "When agents get a call wrong and then fix it, Afterwit proposes a skill here. It looks by itself, or at once with the buttons above."
    : "Company memory and documents that members offer will appear here.";
  return empty("check", "Nothing waits for review", text);
}

function listen(keys, signal) {
  async function onKey(event) {
    const key = event.key?.toLowerCase();
    if (!Object.hasOwn(keys, key) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog")) return;
    // A key that is held down may move, but must not decide on one item after another.
    if (event.repeat && key !== "j" && key !== "k") return;
    event.preventDefault();
    await keys[key]();
  }
  addEventListener("keydown", (event) => onKey(event).catch(toastError), { signal });
}

function showShortcuts() {
  const rows = Object.entries(SHORTCUTS).map(([key, does]) => [h("dt", h("kbd", key)), h("dd", does)]);
  dialog("Keyboard shortcuts", h("dl.shortcuts", rows));
}
