// Keeping edits. The tab's own storage carries them over a reload, and the server's drafts over a restart.

import { bench } from "./bench.js";
import { problemOf, request } from "./server.js";

const STORED = "banco-workbench";
const SERVER = location.pathname; // holds the token, which is new at each start

// Of the game on the bench: its latest text, the one that the server has, and that draft's key.
let kept = null;
let saving = Promise.resolve();
let release = () => {}; // this tab's lock on its draft

/** What this tab had on the bench before a reload. After a restart, only what the server missed. */
export function beforeReload() {
  const stored = JSON.parse(sessionStorage.getItem(STORED));
  return stored?.server === SERVER || stored?.unsaved ? stored : null;
}

export function openDraft({ rules, original = rules.text, key = "" }) {
  kept = { rules, original, key, saved: original };
  bench.open(rules, original);
}

/** Resolves once the server has all the edits so far. */
export const saved = () => saving;

/** `complain` hears of each save: its problem, or null. */
export function keepEdits(complain) {
  bench.on("text", () => {
    const draft = Object.assign(kept, { rules: bench.rules });
    remember();
    // Saves go one at a time, since each replaces the last.
    saving = saving.then(() => save(draft)).then(() => complain(null), (error) => complain(problemOf(error)));
  });
}

function remember() {
  const { rules, original, key } = kept;
  const unsaved = kept.saved !== rules.text;
  sessionStorage.setItem(STORED, JSON.stringify({ server: SERVER, rules, original, key, unsaved }));
  release();
  const held = new Promise((resolve) => (release = resolve));
  navigator.locks.request(`draft ${key}`, { mode: "shared" }, () => held);
}

/** A draft that another tab has open is not this one's to replace. */
async function isShared(key) {
  const { held } = await navigator.locks.query();
  return new Set(held.filter(({ name }) => name === `draft ${key}`).map((lock) => lock.clientId)).size > 1;
}

async function save(draft) {
  const { rules, original, key } = draft;
  if (rules.text === draft.saved) return;
  const body = JSON.stringify({ rules, original });
  const response = await request(`drafts?replaces=${(await isShared(key)) ? "" : key}`, { method: "POST", body });
  Object.assign(draft, await response.json(), { saved: rules.text });
  remember();
}
