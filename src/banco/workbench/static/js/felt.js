// The card table: the piles, what the round came to, and the buttons and keys for what can be done next.

import { drawCard, drawTable } from "./cards.js";
import { button, byId, capitalised, el, show } from "./dom.js";

const DECK = { label: "the deck", cards: [null] };
const felt = byId("felt");
let offered = []; // the moves that have a button

export function clearFelt() {
  ["round", "standing", "pay-table", "piles", "wagers", "outcome", "moves", "table-talk"].forEach((id) => show(byId(id)));
}

/** `actions` has `deal`, `finish`, `move` and `again`. */
export function showFelt(table, actions) {
  const hadFocus = felt.contains(document.activeElement);
  const holding = table.moves?.[0].hold != null;
  show(byId("round"), table.dealt ? `Round ${table.dealt.toLocaleString("en")}` : `Seed ${table.seed}`);
  show(byId("standing"), table.standing);
  show(byId("pay-table"), table.pays.map(payRow));
  show(byId("piles"), drawTable(table.dealt ? table.piles : [DECK], holding ? holdButton : drawCard));
  show(byId("wagers"), (table.wagers ?? []).map(([name, amount]) => el("li", {}, `${name} `, el("b", {}, amount))));
  show(byId("outcome"), outcome(table, holding));
  if (!table.moves || table.marks.length === 0) offered = [];
  const buttons = holding ? drawButton : table.moves ? moveButtons : nextButtons;
  show(byId("moves"), buttons(table, actions));
  show(byId("table-talk"), spoken(table));
  // Enter never makes a move that was not picked: among several, the focus goes to the table itself.
  if (hadFocus) (byId("moves").querySelector(".primary") ?? byId("moves")).focus({ preventScroll: true });
}

function payRow({ name, pay, lit }) {
  return el("li", { class: lit && "lit" }, el("span", {}, name), " ", el("b", {}, pay));
}

function outcome({ net, line, end, moves }, holding) {
  if (moves) return holding ? "Choose the cards to hold." : "Your move.";
  const words = net && { 1: "Won", 0: "Push", "-1": "Lost" }[net.sign];
  const result = net && el("b", { class: words.toLowerCase() }, net.sign ? `${words} ${net.size}` : words);
  return [result, line && ` (${line})`, end && ` ${end}`];
}

function spoken({ marks, standing, moves, dealt, piles }) {
  const cards = piles.map(({ label, cards, caption }) => {
    return `${label}: ${cards.map((card) => card?.name ?? "face down").join(", ")}${caption && `; ${caption}`}.`;
  });
  const said = [marks.at(-1)?.text, `Round ${dealt}.`, ...cards, byId("outcome").textContent, !moves && standing];
  return dealt ? said.filter(Boolean).join(" ") : "";
}

function keyed(text, key, onclick, attributes = {}) {
  const hint = key && el("kbd", { "aria-hidden": "true" }, key);
  return button([text, hint], onclick, { "aria-keyshortcuts": key, ...attributes });
}

function nextButtons({ end, score }, actions) {
  if (end) return button("New match", actions.again, { class: "primary" });
  const deal = keyed("Deal", "n", actions.deal, { class: "primary" });
  return [deal, !score && keyed("Run to the end", "e", actions.finish)];
}

/** While a round's choices only narrow, the buttons stay in place, so that a second click makes the same move. */
function moveButtons({ moves }, actions) {
  const among = (list, { move }) => list.find((each) => each.move === move);
  if (!moves.every((each) => among(offered, each))) offered = moves;
  return offered.map((each) => {
    const now = among(moves, each);
    return keyed(capitalised(each.move), (now ?? each).key, () => actions.move(each.move), { disabled: !now });
  });
}

function holdButton(card, place) {
  const toggle = () => (self.ariaPressed = String(self.ariaPressed !== "true"));
  const attributes = { class: "holder", "aria-pressed": "false", "aria-label": `Hold ${card.name}`, value: card.code };
  const self = keyed(drawCard(card), String(place + 1), toggle, attributes);
  return self;
}

function drawButton({ moves }, actions) {
  const asSet = (codes) => JSON.stringify(codes.toSorted());
  const draw = () => {
    const held = asSet([...felt.querySelectorAll(".holder[aria-pressed=true]")].map((card) => card.value));
    actions.move(moves.find(({ hold }) => asSet(hold) === held).move);
  };
  return keyed("Draw", "d", draw, { class: "primary" });
}

addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, select, textarea, dialog");
  if (byId("play").hidden || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = [...felt.querySelectorAll("[aria-keyshortcuts]:enabled")];
  const pressed = keys.find((each) => each.getAttribute("aria-keyshortcuts") === event.key.toLowerCase());
  if (!pressed) return;
  event.preventDefault();
  if (!felt.contains(document.activeElement)) byId("moves").focus({ preventScroll: true });
  pressed.click();
});
