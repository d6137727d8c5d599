// The page's frame: the game's name, the screens, and files that are dropped on it.

import { startAsk } from "./ask.js";
import { bench } from "./bench.js";
import { startDesign } from "./design.js";
import { byId, el, show } from "./dom.js";
import { startJudge } from "./judge.js";
import { startKeep } from "./keep.js";
import { startPlay } from "./play.js";
import { openFile, startShelf } from "./shelf.js";
import { tabs } from "./tabs.js";

const screens = {
  design: startDesign(showReadiness),
  ask: startAsk(),
  play: startPlay(),
  judge: startJudge(),
  keep: startKeep(),
};
let current = "design";
let unreadable = false;

const select = tabs(document.querySelector(".bar [role=tablist]"), (name) => {
  if (name !== current) {
    screens[current].leave?.();
    scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
  }
  current = name;
  history.replaceState(null, "", `#/${name}`);
  wake();
});

/** A screen does its work only while it shows, and only on rules that have been read. */
function wake() {
  showReadiness(unreadable);
  if (bench.game) screens[current].wake?.();
}

function showReadiness(failed) {
  unreadable = failed;
  byId("unready").hidden = current === "design" || bench.game !== null;
  const why = ["The rules could not be read. ", el("a", { href: "#/design" }, "See why under Design.")];
  show(byId("unready"), failed ? why : "Reading the rules…");
  for (const id of ["ask", "play", "judge", "reporting"]) byId(id).inert = bench.game === null;
}

function showName(name, about) {
  byId("game-name").textContent = name;
  byId("game-about").textContent = about;
  document.title = `${name} · banco workbench`;
}

bench.on("opened", () => showName(bench.rules.name, ""));
bench.on("changed", () => showReadiness(false));
bench.on("read", (game) => {
  showName(game.name, game.about);
  wake();
});

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  const files = [...event.dataTransfer.files];
  if (files.length === 0) return;
  event.preventDefault();
  const isGame = /\.toml$/i.test(files[0].name);
  select(isGame ? "design" : "judge");
  if (isGame) openFile(files[0]);
  else screens.judge.take(files);
});
addEventListener("hashchange", () => select(location.hash.slice(2)));

select(location.hash.slice(2));
startShelf();
