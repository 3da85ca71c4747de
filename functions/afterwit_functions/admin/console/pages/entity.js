import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { percent, sentence } from "../lib/format.js";
import { href, refresh } from "../lib/navigation.js";
import { can } from "../lib/session.js";
import { picture } from "../parts/neighbourhood.js";
import { button } from "../ui/buttons.js";
import { formDialog } from "../ui/dialogs.js";
import { page, section } from "../ui/layout.js";
import { table } from "../ui/lists.js";
import { empty } from "../ui/states.js";
import { meta } from "../ui/text.js";
import { toast } from "../ui/toast.js";

const GRAPH = "/api/knowledge-graph";

export default async function entityPage({ id }) {
  const near = await get(`${GRAPH}/neighbourhood`, { entity: decodeURIComponent(id) });
  const { label, type, aliases } = near.entity;
  const addAlias = () =>
    formDialog({
      title: `Another name for “${label}”`,
      fields: [{ name: "alias", label: "Name", required: true }],
      submit: "Add",
      onSubmit: (body) => post(`${GRAPH}/entities/${near.entity.id}/aliases`, body),
    });
  const columns = {
    From: (edge) => edge.subject_label,
    Link: (edge) => [h("span.mono", edge.predicate), edge.argument && [" ", h("code", edge.argument)]],
    To: (edge) => edge.object_label,
    Source: (edge) => sentence(edge.source),
    "#Confidence": (edge) => percent(edge.confidence),
    ...(can("admin") && { "": (edge) => button("Reject", () => reject(edge), { kind: "quiet.compact" }) }),
  };
  return page(
    {
      title: label,
      intro: meta(type, aliases.length && `also ${aliases.join(", ")}`),
      back: { href: href("graph"), label: "Graph" },
      actions: can("admin") && button("Add an alias", addAlias),
    },
    near.edges.length
      ? [h("div.card", picture(near)), section({ title: "Edges" }, table(near.edges, columns))]
      : h("div.card", empty("graph", "Nothing is linked to it yet", "Save a memory about it, and it appears here.")),
  );
}

async function reject({ id }) {
  await post(`${GRAPH}/edges/${id}/reject`);
  toast("Rejected the edge.", { undo: () => post(`${GRAPH}/edges/${id}/restore`).then(refresh) });
  await refresh();
}
