// Judge: two hands, each a file or typed, and the verdict.

import { bench } from "./bench.js";
import { drawPile } from "./cards.js";
import { commandBox } from "./command.js";
import { button, byId, capitalised, el, fromServer, reveal, show } from "./dom.js";
import { Form } from "./form.js";
import { problemBox, Task } from "./task.js";

const BANK = /ban[ckq]|dealer|croupier/i; // in a file's name
const PLAYER = /player|giocatore|spieler|joueur|jugador|speler|jogador/i;
const LARGEST_FILE = 5 * 2 ** 20; // two of these fit in a request

/** One side's hand: a file if it has one, or else what is typed. */
class Seat {
  file = null;
  field = el("input", { placeholder: "as in: Ah Kd 7c", spellcheck: "false", autocapitalize: "off" });
  #chip = el("p", { class: "chip", hidden: true });

  constructor(label, removed) {
    this.removed = removed;
    this.label = el("label", {}, el("span", {}, label), this.field);
    this.element = el("div", {}, this.label, this.#chip);
  }

  get hand() {
    return this.file ?? this.field.value.trim();
  }

  set hand(hand) {
    this.file = typeof hand === "string" ? null : hand;
    this.field.value = this.file ? "" : hand;
    this.field.hidden = Boolean(this.file);
    this.#chip.hidden = !this.file;
    const remove = () => {
      this.hand = "";
      this.field.focus();
      this.removed();
    };
    show(this.#chip, this.file && [this.file.name, button("×", remove, { "aria-label": `Remove ${this.file.name}` })]);
  }
}

export function startJudge() {
  const task = new Task(byId("judge-status"));
  const [bank, player] = ["Player 1: the bank", "Player 2: the player"].map((label) => new Seat(label, judge));
  const swap = button("Swap sides", () => {
    [bank.hand, player.hand] = [player.hand, bank.hand];
    judge();
  });
  const form = new Form(judge, [el("button", { class: "primary" }, "Judge"), swap]);
  let judged = false; // by the present rules

  form.element.id = "judging";
  for (const seat of [bank, player]) seat.field.setAttribute("form", form.element.id);
  byId("judge-form").append(el("div", { class: "fields seats" }, bank.element, player.element), form.element);

  function forget() {
    judged = false;
    task.cancel();
    show(byId("verdict"));
    show(byId("judged"));
  }

  function judge() {
    forget();
    const hands = [bank.hand, player.hand].filter(Boolean);
    if (hands.length === 0) return show(byId("judged"), el("p", { class: "empty" }, "Drop or type two hands."));
    if (!bench.game) return;
    judged = true;
    task.run({ job: "judge", rules: bench.rules, hands, fields: form.filled() }, "Reading", {
      answer({ piles, verdict = "", html, command }) {
        const cards = piles.length > 0 && el("div", { class: "felt piles" }, piles.map((pile) => drawPile(pile)));
        show(byId("verdict"), verdict && `${capitalised(verdict)}.`);
        show(byId("judged"), cards, fromServer(html), commandBox(command));
        reveal(byId("verdict"));
      },
    });
  }

  /** A file goes to the side that its name speaks of, or else to the first that is free. */
  async function take(files) {
    forget();
    let uploads;
    try {
      if (files.length > 2) throw new Error(`These are ${files.length} files. Give one, or two to judge.`);
      uploads = await Promise.all(files.map(upload));
    } catch (error) {
      return show(byId("judged"), el("div", { role: "alert" }, problemBox({ cause: error.message })));
    }
    const named = ({ name }) => (BANK.test(name) ? bank : PLAYER.test(name) ? player : null);
    const [first, second] = uploads;
    if (second) {
      [bank.hand, player.hand] = named(first) === player || named(second) === bank ? [second, first] : uploads;
    } else {
      if (bank.hand && player.hand && !named(first)) bank.hand = player.hand = "";
      (named(first) ?? (bank.hand ? player : bank)).hand = first;
    }
    judge();
  }

  byId("choose-hands").onclick = () => byId("hand-files").click();
  byId("hand-files").onchange = ({ target }) => take([...target.files]).then(() => (target.value = ""));
  byId("judge-form").addEventListener("input", forget);
  bench.on("changed", forget);
  bench.on("read", ({ forms }) => form.describe(forms.judge));
  return { take, wake: () => judged || judge() };
}

function upload(file) {
  if (file.size > LARGEST_FILE) {
    throw new Error(`${file.name} is past the workbench's limit of 5 MiB. \`banco rate\` reads files of any size.`);
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Give a file, not a folder.`));
    reader.readAsDataURL(file);
  });
}
