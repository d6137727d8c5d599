// Design: the odds follow the rules as they are typed.

import { bench } from "./bench.js";
import { showChange, startChanges } from "./changes.js";
import { commandBox } from "./command.js";
import { button, byId, el, fromServer, headlines, morph, show } from "./dom.js";
import { goToLine, markMistake, showMarkedLine, startEditor } from "./editor.js";
import { startSwitches } from "./switches.js";
import { Task } from "./task.js";
import { startTune } from "./tune.js";

const TYPING_MS = 60; // without a keystroke, before the server is asked

/** `failed` hears when the rules could not be read. */
export function startDesign(failed) {
  const task = new Task(byId("mistake"));
  let timer = 0;

  function giveUp(why) {
    if (document.body.dataset.odds !== "fresh") setState("stale", why);
    failed(true);
  }

  function count() {
    const changes = [...bench.settings].map(([key, value]) => `${key}=${value}`);
    task.run({ job: "design", rules: bench.rules, changes }, "Counting", {
      game(game) {
        markMistake(null);
        markSettings();
        bench.accept(game);
      },
      answer: showOdds,
      stopped: () => giveUp("the count was stopped"),
      error({ line }) {
        markMistake(line);
        markSettings(bench.settings);
        giveUp("these are the last good figures");
        return line ? button(`Go to line ${line}`, () => goToLine(line)) : null;
      },
    });
  }

  startEditor();
  startChanges();
  startSwitches();
  startTune();
  bench.on("opened", () => {
    ["headlines", "odds", "odds-command", "edge"].forEach((id) => show(byId(id)));
    show(byId("file-name"), bench.fileName);
  });
  bench.on("changed", () => {
    task.cancel();
    setState("counting", "counting…");
    clearTimeout(timer);
    timer = setTimeout(count, TYPING_MS);
  });
  byId("odds").addEventListener("input", ({ target }) => bench.set(target.name, target.value));
  byId("odds").addEventListener("keydown", stepPay);
  return { wake: showMarkedLine };
}

/** Figures that are not those of the present rules always say so. */
function setState(state, why) {
  const any = byId("headlines").hasChildNodes();
  document.body.dataset.odds = state;
  byId("stale").hidden = state === "fresh" || (!any && state === "stale");
  byId("stale").textContent = any ? `stale: ${why}` : why;
}

function showOdds(odds) {
  const [label, figure] = odds.headlines[0];
  morph(byId("headlines"), headlines(odds.headlines));
  morph(byId("odds"), odds.parts.flatMap(part));
  show(byId("edge"), el("span", {}, label), " ", el("b", {}, figure));
  show(byId("odds-command"), commandBox(odds.command));
  showChange(odds.edges);
  setState("fresh");
}

/** A block of the odds. A table gets fields for its pays, and keeps its shape on a phone by leaving columns out. */
function part({ html, pays, minor }) {
  const nodes = fromServer(html);
  if (!pays) return nodes;
  const table = nodes[0].querySelector("table");
  table.classList.remove("wide", "slim");
  table.style.setProperty("--digits", Math.max(3, ...pays.map(({ value }) => value.length)));
  for (const row of table.rows) minor.forEach((column) => row.cells[column].classList.add("minor"));
  for (const { row, column, key, label, value } of pays) {
    const field = el("input", { class: "pay", name: key, value, "aria-label": label, autocomplete: "off" });
    show(table.tBodies[0].rows[row].cells[column], field);
  }
  return nodes;
}

/** Marks the fields whose values could not be written into the rules. */
function markSettings(refused = new Map()) {
  for (const field of byId("design").querySelectorAll("input[name]")) {
    field.ariaInvalid = refused.has(field.name) ? "true" : null;
  }
}

/** The up and down arrows change a whole pay by one. */
function stepPay(event) {
  const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  const field = event.target;
  if (!step || !/^-?\d{1,15}$/.test(field.value)) return;
  event.preventDefault();
  field.value = Number(field.value) + step;
  bench.set(field.name, field.value);
}
