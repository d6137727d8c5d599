// Choosing the game: a built-in one, a draft, or a file of one's own.

import { button, byId, el, show } from "./dom.js";
import { beforeReload, keepEdits, openDraft, saved } from "./drafts.js";
import { problemOf, request } from "./server.js";
import { problemBox } from "./task.js";

const UNSAVED = { place: "Your latest edit is kept only in this tab", remedy: "Download the game file from Keep." };
const KINDS = {
  paytable: "Pay tables",
  draw: "Draw games",
  showdown: "Showdowns",
  blackjack: "Blackjack",
  table: "Table games",
};

export async function startShelf() {
  keepEdits((problem) => complain(problem && { ...UNSAVED, cause: problem.cause }));
  byId("browse").onclick = () => browse().catch(failed);
  byId("close-games").onclick = () => byId("games").close();
  byId("open").onclick = () => byId("game-file").click();
  byId("game-file").onchange = ({ target }) => openFile(target.files[0]).then(() => (target.value = ""));
  try {
    openDraft(beforeReload() ?? opening(await shelf()));
  } catch (error) {
    failed(error);
  }
}

export async function openFile(file) {
  try {
    const { text } = await (await request("text", { method: "POST", body: file })).json();
    complain(null);
    openDraft({ rules: { name: file.name, text } });
  } catch (error) {
    complain({ ...problemOf(error), place: file.name });
  }
}

const shelf = async () => (await request("shelf")).json();
const complain = (problem) => show(byId("trouble"), problem && problemBox(problem));
const failed = (error) => complain(problemOf(error));

/** The game named on the command line, with any edits to that very text. Without one, the latest draft. */
function opening({ given, drafts, games, first }) {
  if (!given) return drafts[0] ?? games.find((game) => game.rules.name === first);
  return drafts.find((draft) => draft.rules.name === given.name && draft.original === given.text) ?? { rules: given };
}

async function browse() {
  await saved();
  const { given, drafts, games } = await shelf();
  const own = given && !games.some(({ rules }) => rules.name === given.name && rules.text === given.text);
  const kinds = new Set([...Object.keys(KINDS), ...games.map((game) => game.kind)]);
  const builtIn = (kind) => games.filter((game) => game.kind === kind).map((game) => entry(game.title, game));
  show(
    byId("game-lists"),
    list("Your file", own ? [entry(given.name, { rules: given }, "as it was at the start")] : []),
    list("Your drafts", drafts.map(draftEntry)),
    [...kinds].map((kind) => list(KINDS[kind] ?? kind, builtIn(kind))),
  );
  byId("games").showModal();
}

function list(title, entries) {
  return entries.length > 0 && el("div", {}, el("h3", {}, title), el("ul", {}, entries));
}

function entry(title, draft, detail, more) {
  const choose = () => {
    byId("games").close();
    openDraft(draft);
  };
  const text = [title, detail && el("small", {}, ` ${detail}`)];
  return el("li", {}, button(text, choose, { class: "entry", title: draft.about }), more);
}

function draftEntry(draft) {
  const when = new Date(draft.saved * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const discard = async () => {
    if (!confirm(`Discard the edits to ${draft.rules.name} of ${when}?`)) return;
    await request(`drafts/${draft.key}`, { method: "DELETE" }).then(browse).catch(failed);
    byId("close-games").focus();
  };
  const label = `Discard the draft of ${draft.rules.name} of ${when}`;
  return entry(draft.rules.name, draft, when, button("×", discard, { class: "entry discard", "aria-label": label }));
}
