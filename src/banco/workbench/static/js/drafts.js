// Keeping edits. The tab's own storage carries them over a reload, and the server's drafts over a restart.

import { bench } from "./bench.js";
import { problemOf, request } from "./server.js";

const STORED = "banco-workbench";
const SERVER = location.pathname; // holds the token, which is new at each start

let slot = { key: "" }; // of the draft that the next save replaces; each game that is opened has its own
let saving = Promise.resolve();
let waiting = null;

/** What this tab had on the bench before a reload, if anything. */
export function beforeReload() {
  const stored = JSON.parse(sessionStorage.getItem(STORED));
  return stored?.server === SERVER ? stored : null;
}

export function openDraft({ rules, original, key = "" }) {
  slot = { key };
  bench.open(rules, original);
}

/** Resolves once the server has all the edits so far. */
export const saved = () => saving;

export function keepEdits(complain) {
  bench.on("text", () => {
    const own = slot;
    const queued = waiting?.slot === own;
    if (queued) Object.assign(waiting, present());
    else waiting = { slot: own, ...present() };
    const draft = waiting;
    if (!queued) saving = saving.then(() => save(draft)).then(() => complain(null), (error) => complain(problemOf(error)));
    remember();
  });
}

function present() {
  return { rules: bench.rules, original: bench.original };
}

function remember() {
  sessionStorage.setItem(STORED, JSON.stringify({ server: SERVER, key: slot.key, ...present() }));
}

/** Saves go one at a time, since each replaces the last. Edits made meanwhile are saved together. */
async function save(draft) {
  if (waiting === draft) waiting = null;
  const { slot: own, rules, original } = draft;
  if (rules.text === original && !own.key) return;
  const response = await request(`drafts?replaces=${own.key}`, { method: "POST", body: JSON.stringify({ rules, original }) });
  own.key = (await response.json()).key;
  remember();
}
