// The rules' text. A plain textarea takes the typing; a copy behind it has the colours and the line numbers.

import { bench } from "./bench.js";
import { byId, el } from "./dom.js";

// What is coloured, by the names of the classes.
const KINDS = [
  /(?<text>"(?:[^"\\]|\\.)*"|'[^']*')/,
  /(?<comment>#.*)/,
  /(?<heading>^\s*\[.*?\]+(?=\s*(?:#|$)))/,
  /(?<value>(?<![\w.-])(?:-?\d[\d_.]*|true|false)(?![\w-]))/,
];
const TOKENS = new RegExp(KINDS.map((kind) => kind.source).join("|"), "g");
const LONGEST_COLOURED = 1000;
const LONGEST_ALIGNED = 100;

const field = byId("text");
const mirror = byId("mirror");
const editor = field.closest(".editor");
let shown = []; // the lines in the mirror

export function startEditor() {
  field.addEventListener("input", () => bench.edit(field.value, `line ${caretLine()}`));
  bench.on("text", (text) => {
    const fromOutside = field.value !== text;
    if (fromOutside) field.value = text;
    reflect(text.split("\n"), fromOutside);
  });
  bench.on("opened", () => {
    shown = [];
    mirror.replaceChildren();
    editor.scrollTop = 0;
    field.parentElement.style.setProperty("--columns", alignedWidth(bench.rules.text));
  });
}

/** Marks the line of a mistake; with no line, takes the mark away. */
export function markMistake(line) {
  mirror.querySelector(".wrong")?.classList.remove("wrong");
  mirror.children[line - 1]?.classList.add("wrong");
  field.ariaInvalid = String(Boolean(line));
  showMarkedLine();
}

/** Scrolls the editor alone to a mistake, or to where an edit went, unless someone is typing in it. */
export function showMarkedLine() {
  const row = mirror.querySelector(".wrong") ?? mirror.querySelector(".lit");
  if (!row || document.activeElement === field) return;
  const below = row.offsetTop - editor.scrollTop;
  if (below < 0 || below + row.offsetHeight > editor.clientHeight) editor.scrollTop += below - editor.clientHeight / 2;
}

export function goToLine(line) {
  const end = shown.slice(0, line).join("\n").length;
  field.focus({ preventScroll: true });
  field.setSelectionRange(end, end);
  mirror.children[line - 1]?.scrollIntoView({ block: "center" });
}

/** The length of the longest row that is set in columns with spaces, and so reads badly when it is broken. */
function alignedWidth(text) {
  const aligned = text.split("\n").filter((line) => line.length <= LONGEST_ALIGNED && /\S {2,}\S/.test(line));
  return aligned.reduce((longest, line) => Math.max(longest, line.length), 1);
}

function caretLine() {
  return field.value.slice(0, field.selectionStart).split("\n").length;
}

/** Redraws only the lines that differ. Those that were changed from outside light up, to show where an edit went. */
function reflect(lines, fromOutside) {
  const rows = [...mirror.children];
  for (const row of mirror.querySelectorAll(".lit")) row.classList.remove("lit");
  rows.slice(lines.length).forEach((row) => row.remove());
  lines.forEach((line, place) => {
    if (line === shown[place]) return;
    const lit = fromOutside && shown.length > 0 && !shown.includes(line);
    const row = el("div", { class: lit && "lit" }, coloured(line));
    if (rows[place]) rows[place].replaceWith(row);
    else mirror.append(row);
  });
  shown = lines;
}

function coloured(line) {
  const parts = [];
  let done = 0;
  for (const token of line.slice(0, LONGEST_COLOURED).matchAll(TOKENS)) {
    const [kind] = Object.entries(token.groups).find(([, text]) => text);
    parts.push(line.slice(done, token.index), el("span", { class: kind }, token[0]));
    done = token.index + token[0].length;
  }
  return [...parts, line.slice(done)];
}
