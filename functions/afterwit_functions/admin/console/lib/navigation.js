/** A place is #/section/id?query, so that filters survive a reload and can be sent to someone. */

let redraw;

export function currentRoute() {
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  // The id stays percent-encoded, ready for an API path.
  const [section, id = ""] = path.split("/");
  return { section: section || "overview", id, query: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

export function queryString(query = {}) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const href = (section, id, query) =>
  `#/${section}${id ? `/${encodeURIComponent(id)}` : ""}${queryString(query)}`;

/** The present place, with some of its query changed. */
export function withQuery(changes) {
  const { section, id, query } = currentRoute();
  return `#/${section}${id && `/${id}`}${queryString({ ...query, ...changes })}`;
}

export function go(hash) {
  if (hash === location.hash) refresh();
  else location.hash = hash;
}

export const refresh = () => redraw();

export function onRefresh(draw) {
  redraw = draw;
}
