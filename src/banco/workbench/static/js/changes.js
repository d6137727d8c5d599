// What the last change did to the edge, and the way back from it.

import { bench } from "./bench.js";
import { byId, el, show } from "./dom.js";

const PAUSE_MS = 2000; // keystrokes at one spot with less between them are one change: 9, 2, 25 is from 9 to 25
const HINT = "Change a rule or a pay, and see the odds move.";

let earlier = []; // the text before each change
let last = null; // the spot and the time of the last keystroke
let settled = ""; // the text that was last read without a mistake
let edges = null; // the latest, by their labels
let before = null; // those before the present change

export function startChanges() {
  bench.on("opened", () => {
    [earlier, edges, before, last, settled] = [[], null, null, null, bench.rules.text];
    show(byId("change"), HINT);
  });
  bench.on("read", (game) => (settled = game.text));
  bench.on("changed", (spot) => {
    const goesOn = spot === last?.spot && performance.now() - last.time < PAUSE_MS;
    if (!goesOn) before = edges;
    if (spot && !goesOn && earlier.at(-1) !== settled) earlier.push(settled);
    last = spot && { spot, time: performance.now() };
    byId("undo").disabled = earlier.length === 0;
  });
  bench.on("text", (text) => (byId("edited").hidden = byId("revert").hidden = text === bench.original));
  byId("revert").onclick = () => {
    bench.edit(bench.original, Symbol("reverting"));
    byId("undo").focus({ preventScroll: true });
  };
  byId("undo").onclick = () => bench.edit(earlier.pop(), null);
}

export function showChange(now) {
  edges = now;
  const compared = Object.keys(now).filter((label) => label in (before ?? {}));
  const moved = compared.filter((label) => Math.abs(now[label] - before[label]) > 1e-12);
  if (compared.length === 0) show(byId("change"), HINT);
  else if (moved.length === 0) show(byId("change"), "The last change left the edge as it was.");
  else show(byId("change"), moved.map((label) => move(label, before[label], now[label])));
}

function move(label, from, to) {
  const points = Math.abs(100 * (to - from));
  const size = points < 0.00005 ? points.toPrecision(1) : points.toFixed(4);
  const arrow = el("span", { "aria-hidden": "true" }, to > from ? "▲ " : "▼ ");
  const step = el("b", { class: to > from ? "up" : "down" }, arrow, `${to > from ? "up" : "down"} ${size} points`);
  return el("span", { class: "moved" }, `${label} `, step, `, from ${percent(from)} to ${percent(to)}. `);
}

const percent = (share) => `${(100 * share).toFixed(4)}%`;
