import { finish, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { href, refresh } from "../lib/navigation.js";
import { can } from "../lib/session.js";
import { countWaiting } from "../parts/waiting.js";
import { button } from "../ui/buttons.js";
import { searchBox, toolbar } from "../ui/filters.js";
import { page } from "../ui/layout.js";
import { paged } from "../ui/lists.js";
import { empty, noMatches } from "../ui/states.js";
import { meta } from "../ui/text.js";
import { toast } from "../ui/toast.js";

export default async function graph({ query: { q } }) {
  const tile = ({ id, label, type, aliases }) =>
    h(
      "li",
      h(
        "a.card",
        { href: href("graph", id) },
        h("strong", label),
        meta(type, aliases.length && `also ${aliases.join(", ")}`),
      ),
    );
  const none = empty(
    "graph",
    "No entities yet",
    "They come from your tools' schemas, from what memories are about, and from sessions.",
  );
  return page(
    {
      title: "Graph",
      intro: "The things that your tools, memory and documents speak of. Open one to see its neighbourhood.",
      actions: can("admin") && button("Rebuild", rebuild),
    },
    toolbar(searchBox("Find an entity")),
    await paged(
      "/api/knowledge-graph/entities",
      { q },
      (items) => h("ul.entities", items.map(tile)),
      h("div.card", q ? noMatches() : none),
    ),
  );
}

async function rebuild() {
  await finish(await post("/api/knowledge-graph/rebuild"));
  toast("Rebuilt the graph.");
  await Promise.all([refresh(), countWaiting()]);
}
