// Play: a match, round by round. The page keeps only its history; the server says how the table stands after it.

import { bench } from "./bench.js";
import { drawCapitals } from "./capitals.js";
import { commandBox } from "./command.js";
import { byId, el, fromServer, headlines, show } from "./dom.js";
import { clearFelt, showFelt } from "./felt.js";
import { Form } from "./form.js";
import { Task } from "./task.js";

export function startPlay() {
  const task = new Task(byId("play-status"));
  const form = new Form(sitDown);
  let match = null; // its fields, the rounds dealt and the moves made
  let answered = true;
  byId("match-form").append(el("h3", {}, "The match"), form.element);

  function sitDown(fields) {
    clear();
    match = { fields, dealt: 0, moves: [] };
    send({}, "Getting ready");
  }

  /** The history grows only with an answer, so that a stopped or failed step leaves the match as it was. */
  function send(step, label) {
    const next = { ...match, ...step };
    answered = false;
    task.run({ job: "play", rules: bench.rules, ...next }, label, {
      answer(table) {
        match = { fields: { ...next.fields, seed: table.seed }, dealt: table.dealt, moves: next.moves };
        answered = true;
        showFelt(table, actions);
        showRecord(table);
      },
    });
  }

  const whenFree = (action) => (argument) => (answered || !task.busy) && action(argument);
  const actions = {
    deal: whenFree(() => send({ dealt: match.dealt + 1 }, "Dealing")),
    finish: whenFree(() => send({ dealt: null }, "Playing")),
    move: whenFree((move) => send({ moves: [...match.moves, move] }, "Dealing")),
    again: () => sitDown(form.filled()),
  };

  function clear() {
    task.cancel();
    match = null;
    clearFelt();
    byId("score").hidden = true;
    ["marks", "capitals", "log", "play-command"].forEach((id) => show(byId(id)));
  }

  form.element.addEventListener("change", ({ target }) => target.type === "checkbox" && actions.again());
  bench.on("opened", () => form.clear());
  bench.on("changed", clear);
  bench.on("read", ({ forms }) => {
    byId("no-match").hidden = Boolean(forms.play);
    if (forms.play) form.describe(forms.play);
  });
  return { wake: () => bench.game.forms.play && !match && actions.again() };
}

function showRecord({ marks, score, capitals, notes, log, command }) {
  const mark = ({ right, text, html }) =>
    el("details", { class: right ? "mark right" : "mark mistake" }, el("summary", {}, text), fromServer(html));
  show(byId("marks"), marks.map(mark).reverse());
  byId("score").hidden = !score;
  if (score) show(byId("score"), headlines(score));
  show(byId("capitals"), drawCapitals(capitals));
  show(byId("log"), fromServer(notes), fromServer(log));
  show(byId("play-command"), commandBox(command));
}
