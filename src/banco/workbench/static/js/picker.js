// The deck as buttons. A pick goes into the form's field of cards that was last chosen or typed in.

import { isRed, suitSign } from "./cards.js";
import { button, el } from "./dom.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }; // down, and along

export function cardPicker(deck, form) {
  const fields = [...form.querySelectorAll("[data-type^=card] input")];
  const sights = fields.map((field) => button(field.closest("label").textContent, () => aim(field)));
  const gap = deck.some((card) => card.code.includes(" ")) ? ", " : " ";
  let target;

  function aim(field) {
    target = field;
    fields.forEach((each, place) => {
      each.classList.toggle("aimed", each === field);
      sights[place].ariaPressed = String(each === field);
    });
  }

  function write(text) {
    target.value = text;
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function pick({ code }) {
    const before = target.closest("[data-type=cards]") && target.value.trim();
    write([before, code].filter(Boolean).join(gap));
  }

  function takeBack() {
    write(target.value.trim().split(gap).slice(0, -1).join(gap));
  }

  function cardButton(card) {
    const attributes = { class: isRed(card) && "red", "aria-label": card.name, tabindex: -1 };
    return button([card.rank, suitSign(card)], () => pick(card), attributes);
  }

  const suits = [...new Set(deck.map((card) => card.suit))];
  const rows = suits.map((suit) => deck.filter((card) => card.suit === suit));
  const buttons = rows.map((row) => row.map(cardButton));
  buttons[0][0].tabIndex = 0;
  fields.forEach((field) => field.addEventListener("focus", () => aim(field)));
  aim(fields[0]);
  return [
    el("div", { class: "sights", role: "group", "aria-label": "Pick for" }, sights),
    el(
      "div",
      { class: "picker", role: "toolbar", "aria-label": "The deck", onkeydown: (event) => roam(event, buttons) },
      buttons.map((row) => el("div", {}, row)),
    ),
    el("p", {}, button("Take back", takeBack), button("Clear", () => write(""))),
  ];
}

/** The whole deck is one stop for the tab key, and the arrows move within it. */
function roam(event, rows) {
  const [down, along] = ARROWS[event.key] ?? [];
  if (down === undefined) return;
  event.preventDefault();
  const place = rows.findIndex((row) => row.includes(event.target));
  const row = rows.at((place + down) % rows.length);
  const next = row.at((rows[place].indexOf(event.target) + along) % row.length);
  event.target.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}
