/** How much waits for review, as the navigation shows it. */

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";

/** As many as one bulk decision takes. */
const MAX_SHOWN = 200;

export const KINDS = {
  skill: ["Skill", "good"],
  merge: ["Merge", "info"],
  retirement: ["Retirement", "warn"],
  memory: ["Memory", ""],
  document: ["Document", ""],
  entity_pair: ["Entity pair", ""],
};

export const waitingBadge = h("span.waiting-count", { hidden: true });

export function showWaiting(count, hasMore) {
  fill(waitingBadge, `${count}${hasMore ? "+" : ""}`, h("span.unseen", " waiting")).hidden = !count;
}

export async function loadWaiting() {
  const queue = await get("/api/review", { limit: MAX_SHOWN });
  showWaiting(queue.items.length, queue.next_cursor);
  return queue;
}

export const countWaiting = () => loadWaiting().catch(() => showWaiting(0));
