import { h } from "../lib/dom.js";
import { button } from "./buttons.js";
import { icon } from "./icons.js";
import { prose } from "./text.js";

export const empty = (symbol, title, text, ...actions) =>
  h(
    "div.empty",
    h("span.emblem", icon(symbol)),
    h("strong", title),
    prose(text),
    actions.some(Boolean) && h("div.row", actions),
  );

export const noMatches = () => empty("search", "Nothing matches", "Try other words, or fewer filters.");

export const loading = () => h("div.skeleton", { role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i"));

export function failure(error, retry) {
  if (error.status === 404) {
    const back = button("Go back", () => history.back());
    return h("div.card", { role: "alert" }, empty("search", "It is gone, or hidden from you", error.message, back));
  }
  const action = error.needsReload ? button("Reload", () => location.reload()) : button("Try again", retry);
  return h("div.card.bad", { role: "alert" }, empty("warning", "Something went wrong", error.message, action));
}

export const callout = (tone, ...content) =>
  h(`div.callout.${tone}`, icon(tone === "info" ? "info" : "warning"), h("div", content));
