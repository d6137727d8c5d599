// Ask: a tab for each question that the game can answer, with its form and its answer.

import { bench } from "./bench.js";
import { drawTable } from "./cards.js";
import { commandBox } from "./command.js";
import { byId, el, fromServer, reveal, show } from "./dom.js";
import { Form } from "./form.js";
import { tabs } from "./tabs.js";
import { Task } from "./task.js";

const ORDER = ["strategy", "advise", "risk", "simulate", "effects", "count", "odds", "vary", "compare"];

class Question {
  #task = new Task(el("div"));
  #about = el("p");
  #said = el("p", { class: "unseen", role: "status" });
  #answer = el("div", { class: "answer" });
  #form = new Form((fields) => this.#ask(fields, true));
  #described = null; // its form
  #pressed = false; // whether the button asked, and not a mere look
  #asked = false; // of the present rules

  constructor(name) {
    this.name = name;
    this.tab = el("button", { type: "button", role: "tab", id: `${name}-question`, "aria-controls": `ask-${name}` });
    this.panel = el(
      "div",
      { id: `ask-${name}`, class: "question", role: "tabpanel", "aria-labelledby": this.tab.id, hidden: true },
      el("div", {}, this.#about, this.#form.element),
      el("div", {}, this.#task.place, this.#said, this.#answer),
    );
    this.#form.element.addEventListener("input", () => this.#answer.classList.toggle("outdated", this.#asked));
    bench.on("opened", () => this.#form.clear());
    bench.on("changed", () => this.#forget());
  }

  describe(game) {
    const form = (this.#described = game.forms[this.name]);
    this.tab.textContent = form.title;
    this.#about.textContent = form.about;
    this.#form.describe(form, game.deck);
  }

  /** A question that needs nothing typed is answered as soon as it is looked at. */
  wake() {
    if (this.#asked) return;
    const { slow, button } = this.#described;
    if (!slow && this.#form.element.checkValidity()) return this.#ask(this.#form.filled(), false);
    show(this.#answer, el("p", { class: "empty" }, `The answer shows here once you press “${button}”.`));
  }

  /** Work that nobody asked for does not go on out of sight. */
  leave() {
    if (this.#task.busy && !this.#pressed) this.#forget();
  }

  #forget() {
    this.#asked = false;
    this.#task.cancel();
    this.#answer.classList.remove("outdated");
    show(this.#answer);
    show(this.#said);
  }

  #ask(fields, pressed) {
    this.#forget();
    this.#pressed = pressed;
    this.#asked = true;
    const figures = el("div", { class: "figures" });
    this.#task.run({ job: "ask", rules: bench.rules, question: this.name, fields }, "Working", {
      command: (command) => show(this.#answer, commandBox(command)),
      answer: ({ piles, html, command }) => {
        const cards = piles && el("div", { class: "felt piles" }, drawTable(piles));
        show(this.#answer, cards, fromServer(html), commandBox(command));
        const long = this.#answer.querySelector(".table:has(tbody tr:nth-child(5))");
        (long ?? this.#answer.lastChild).before(figures); // so that no long table pushes the charts out of sight
        show(this.#said, "The answer is ready, after the form.");
        if (pressed) reveal(this.#task.place);
        pressed = false; // a later answer to the same question does not move the page
      },
      figures: (html) => figures.append(...fromServer(html)),
    });
  }
}

export function startAsk() {
  const questions = ORDER.map((name) => new Question(name));
  let current = null;
  const wake = () => !byId("ask").hidden && current.wake();
  const select = tabs(byId("questions"), (id) => {
    if (current?.panel.id !== id) current?.leave();
    current = questions.find((question) => question.panel.id === id);
    wake();
  });
  bench.on("read", (game) => {
    const offered = questions.filter((question) => game.forms[question.name]);
    offered.forEach((question) => question.describe(game));
    show(byId("questions"), offered.map((question) => question.tab));
    show(byId("question-panels"), offered.map((question) => question.panel));
    select(current?.panel.id);
  });
  bench.on("opened", () => (current = null));
  return { wake, leave: () => current?.leave() };
}
