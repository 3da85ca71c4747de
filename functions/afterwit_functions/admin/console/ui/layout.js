import { h } from "../lib/dom.js";
import { icon } from "./icons.js";

export function page({ title, intro, back, actions }, ...content) {
  return h(
    "div.page",
    h(
      "header.page-header",
      h(
        "div",
        back && h("a.back", { href: back.href }, icon("back"), back.label),
        h("h1", { tabindex: -1 }, title),
        intro && h("div.muted", intro),
      ),
      h("div.row", actions),
    ),
    content,
  );
}

export function section({ title, intro, actions }, ...content) {
  const heading = h("div", h("h2", title), intro && h("p.muted.small", intro));
  return h("section.card", h("header", heading, h("div.row", actions)), content);
}

export const padded = (...content) => h("div.padded.stack", content);

/** Terms and their values. One with no value is left out. */
export function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value || value === 0);
  return h(
    "dl.facts",
    given.map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );
}

/** A row of a list: what it is, and beside that its figures or buttons. */
export const entry = (body, ...aside) => h("li.entry", h("div", body), h("div.row", aside));

/** A group of settings, beside the words that explain it. */
export const setting = (title, intro, content) =>
  h("section.card.padded.setting", h("div", h("h2", title), h("p.muted.small", intro)), content);
