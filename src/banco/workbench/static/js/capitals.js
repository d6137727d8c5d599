// The capitals over a match, drawn like the report's charts. It is redrawn at every round, so the page draws it.

import { el, svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [360, 200, 38, 14, 10, 22];
const FEWEST_ROUNDS = 10;
const LEAST_SPAN = 0.1; // of the axis, as a share of the largest capital
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 }).format;

/** `lines` has each side's capital after each of `rounds`. */
export function drawCapitals({ rounds, lines }) {
  const sides = Object.entries(lines);
  const all = Object.values(lines).flat();
  const most = Math.max(...all);
  const levels = ticks(Math.min(...all, (1 - LEAST_SPAN) * most), most);
  const marks = ticks(0, Math.max(rounds.at(-1), FEWEST_ROUNDS));
  const x = (round) => LEFT + ((WIDTH - LEFT - RIGHT) * round) / marks.at(-1);
  const share = (capital) => (capital - levels[0]) / (levels.at(-1) - levels[0]);
  const y = (capital) => HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * share(capital);
  const points = (capitals) => capitals.map((capital, at) => `${x(rounds[at])},${y(capital)}`).join(" ");
  const summary = sides.map(([side, capitals]) => `${side} from ${capitals[0]} to ${capitals.at(-1)}`).join(", ");
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "chart", role: "img", "aria-label": `Capitals: ${summary}` },
    levels.flatMap((level) => [
      svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(level), y2: y(level), class: level === 0 && "axis" }),
      svg("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, short(level)),
    ]),
    marks.map((round) => svg("text", { x: x(round), y: HEIGHT - 6, "text-anchor": "middle" }, short(round))),
    sides.flatMap(([side, capitals]) => [
      svg("polyline", { class: side, points: points(capitals) }),
      svg("circle", { class: side, cx: x(rounds.at(-1)), cy: y(capitals.at(-1)), r: 3 }),
    ]),
  );
  const legend = sides.map(([side]) => el("span", { class: `key ${side}` }, side));
  return [el("figcaption", {}, el("b", {}, "Capital, round by round"), legend), chart];
}

/** Round numbers that take in `least` and `most`, in about five steps. */
function ticks(least, most) {
  const power = 10 ** Math.floor(Math.log10((most - least) / 5));
  const step = [1, 2, 5, 10].map((digit) => digit * power).find((size) => 5 * size >= most - least);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, place) => (first + place) * step);
}
