// A game's house rules as controls. Each writes its key into the text.

import { bench } from "./bench.js";
import { byId, el, morph } from "./dom.js";
import { checkbox } from "./form.js";

export function startSwitches() {
  const box = byId("switches");
  box.addEventListener("input", ({ target }) => {
    const off = target.value === "" && target.placeholder;
    bench.set(target.name, target.type === "checkbox" ? target.checked : off ? false : target.value);
  });
  bench.on("opened", () => (box.hidden = true));
  bench.on("read", ({ switches }) => {
    box.hidden = switches.length === 0;
    const inOrder = [...switches.filter((each) => !isFlag(each)), ...switches.filter(isFlag)];
    morph(box.querySelector(".fields"), inOrder.map(control));
  });
}

const isFlag = ({ choices }) => choices.join() === "true,false";

function control({ key, label, value, choices, optional }) {
  if (isFlag({ choices })) return checkbox(key, label, value === "true");
  const options = choices.map((choice) => el("option", { selected: choice === value }, choice));
  const typed = optional ? { value: value === "false" ? "" : value, placeholder: "none" } : { value };
  const field = options.length > 0 ? el("select", { name: key }, options) : el("input", { name: key, ...typed });
  return el("label", {}, el("span", {}, label), field);
}
