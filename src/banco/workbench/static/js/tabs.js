// A row of tabs: a click or the arrow keys choose one, and only its panel shows.

import { byId } from "./dom.js";

const tabsOf = (list) => [...list.querySelectorAll("[role=tab]")];
export const panelOf = (tab) => byId(tab.getAttribute("aria-controls"));

/** Returns the function that selects a tab by its panel's id, or else the first. `selected` hears of each choice. */
export function tabs(list, selected) {
  function select(id) {
    const all = tabsOf(list);
    const chosen = all.find((tab) => panelOf(tab).id === id) ?? all[0];
    for (const tab of all) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      panelOf(tab).hidden = tab !== chosen;
    }
    selected(panelOf(chosen).id);
  }

  list.addEventListener("click", ({ target }) => {
    const tab = target.closest("[role=tab]");
    if (tab) select(panelOf(tab).id);
  });
  list.addEventListener("keydown", (event) => {
    const all = tabsOf(list);
    const place = all.indexOf(event.target);
    const next = { ArrowRight: place + 1, ArrowLeft: place - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const tab = all.at(next % all.length);
    tab.focus();
    select(panelOf(tab).id);
  });
  return select;
}
