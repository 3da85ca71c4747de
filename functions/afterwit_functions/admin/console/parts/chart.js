/** Calls and their failure rate over time, with a mark wherever a skill was applied. */

import { h, svg } from "../lib/dom.js";
import { counted, date, percent } from "../lib/format.js";

const STEP_MS = { hour: 3_600_000, day: 86_400_000 };
// The API's days are UTC days.
const LABELS = {
  hour: { weekday: "short", hour: "numeric" },
  day: { month: "short", day: "numeric", timeZone: "UTC" },
};
const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

export function chart(points, interval, skills) {
  const label = (point) => date(point.start, LABELS[interval]);
  const slotOf = (skill) => Math.floor((new Date(skill.applied_at) - new Date(points[0].start)) / STEP_MS[interval]);
  const applied = Map.groupBy(skills, slotOf);
  const readout = h("output");
  const slots = points.map((_, index) =>
    h(`i.${applied.has(index) ? "applied" : ""}`, {
      onpointermove: () => select(index),
      onpointerdown: () => select(index),
    }),
  );
  let current = points.length - 1;

  function select(index) {
    current = Math.max(0, Math.min(index, points.length - 1));
    slots.forEach((slot, place) => slot.classList.toggle("current", place === current));
    readout.textContent = `${label(points[current])}: ${describe(points[current], applied.get(current))}`;
  }
  function onkeydown(event) {
    if (!MOVES[event.key]) return;
    event.preventDefault();
    select(current + MOVES[event.key]);
  }

  select(current);
  return h(
    "div.chart",
    h(
      "div.legend",
      h("span", "Worked"),
      h("span.failed", "Failed or blocked"),
      h("span.applied", "Skill applied"),
      readout,
    ),
    h(
      "div.plots",
      { tabindex: 0, role: "group", "aria-label": "Calls over time. The arrow keys read each period.", onkeydown },
      bars(points),
      rates(points),
      h("div.slots", slots),
    ),
    h(
      "div.dates",
      [0, points.length >> 1, -1].map((index) => h("span", label(points.at(index)))),
    ),
  );
}

function describe({ calls, failure_rate }, skills = []) {
  const failures = failure_rate === null ? "" : `, ${percent(failure_rate)} failed`;
  return `${counted(calls, "call")}${failures}${skills.length ? `, ${counted(skills.length, "skill")} applied` : ""}`;
}

function bars(points) {
  const top = roundUp(Math.max(1, ...points.map((point) => point.calls)));
  const bar = (kind, index, from, height) =>
    svg(`rect.${kind}`, { x: index + 0.16, width: 0.68, y: 1 - (from + height) / top, height: height / top });
  const shapes = points.map(({ calls, failed, blocked }, index) => [
    bar("failed", index, 0, failed + blocked),
    bar("worked", index, failed + blocked, calls - failed - blocked),
  ]);
  return plot("calls", "Calls", top.toLocaleString("en", { notation: "compact" }), points.length, shapes);
}

function rates(points) {
  const top = roundUp(Math.max(0.01, ...points.map((point) => point.failure_rate)));
  const places = points.map(({ failure_rate: rate }, index) => rate !== null && `${index + 0.5} ${1 - rate / top}`);
  const line = places.map((place, index) => (place ? `${places[index - 1] ? "L" : "M"}${place}` : ""));
  const dots = places.filter(Boolean).map((place) => `M${place}h0`);
  const shapes = [svg("path", { d: line.join("") }), svg("path.dots", { d: dots.join("") })];
  return plot("rate", "Failure rate", percent(top), points.length, shapes);
}

function plot(kind, name, top, width, shapes) {
  return h(
    `div.plot.${kind}`,
    { "aria-hidden": "true" },
    h("span.name", name),
    h("span.top", top),
    h("span.zero", "0"),
    svg("svg", { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none" }, shapes),
  );
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}
