/** Controls that keep their choice in the address. */

import { h } from "../lib/dom.js";
import { currentRoute, go, href, withQuery } from "../lib/navigation.js";
import { select } from "./fields.js";
import { icon } from "./icons.js";

/** Draws the tabs, and the content of the chosen one. `views` maps a name to its label and its function. */
export async function tabbed(route, views) {
  const names = Object.keys(views);
  const chosen = names.includes(route.query.tab) ? route.query.tab : names[0];
  const links = names.map((tab) =>
    h("a", { href: href(route.section, "", { tab }), "aria-current": tab === chosen && "page" }, views[tab][0]),
  );
  return [h("nav.tabs", { "aria-label": "Views" }, links), await views[chosen][1](route)];
}

export function segments(name, options, chosen) {
  const links = Object.entries(options).map(([value, label]) =>
    h("a", { href: withQuery({ [name]: value }), "aria-current": value === chosen && "true" }, label),
  );
  return h("nav.segments", { "aria-label": `Filter by ${name}` }, links);
}

export function searchBox(label, name = "q") {
  const value = currentRoute().query[name];
  const input = h("input", { type: "search", name, value, placeholder: label, "aria-label": label });
  const search = () => go(withQuery({ [name]: input.value.trim() }));
  input.addEventListener("input", () => !input.value && value && search());
  const onsubmit = (event) => {
    event.preventDefault();
    search();
  };
  return h("form.search", { role: "search", "aria-label": label, onsubmit }, icon("search"), input);
}

export function filterMenu(name, label, options) {
  const onchange = ({ target }) => go(withQuery({ [name]: target.value }));
  return select({ "": label, ...options }, currentRoute().query[name], { "aria-label": `Filter by ${name}`, onchange });
}

export const toolbar = (...controls) => h("div.toolbar", controls);
