import { h } from "../lib/dom.js";
import { refresh } from "../lib/navigation.js";
import { addButton, button } from "../ui/buttons.js";
import { icon } from "../ui/icons.js";
import { section } from "../ui/layout.js";
import { clientSetup } from "./client-setup.js";
import { addConnector } from "./connector-forms.js";
import { editServer } from "./server-form.js";

export function firstSteps(connectors, servers) {
  const [hasConnector, hasServer] = [connectors.length > 0, servers.length > 0];
  const steps = [
    {
      title: "Add a connector",
      text: "Point Afterwit at an MCP server, or at a REST API's OpenAPI description. Each operation becomes a tool.",
      isDone: hasConnector,
      action: !hasConnector && addButton("Add a connector", () => addConnector()),
    },
    {
      title: "Put it behind a server",
      text: "A server is one MCP URL for a set of connectors.",
      isDone: hasServer,
      action: hasConnector && !hasServer && addButton("Create a server", () => editServer(connectors)),
    },
    {
      title: "Connect a client, and call a tool",
      text: "From then on, Afterwit notices which calls fail and what fixes them.",
      action: hasServer && [clientSetup(servers[0]), button("Check for calls", refresh)],
    },
  ];
  return section({ title: "Three steps to your first call" }, h("ol.list.steps", steps.map(step)));
}

function step({ title, text, isDone, action }, index) {
  return h(
    "li",
    h("span.avatar", isDone ? [icon("check"), h("span.unseen", "Done")] : index + 1),
    h("div.stack", h("div", h("h3", title), h("p.muted", text)), action),
  );
}
