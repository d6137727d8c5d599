// The command that gives the same answer in a terminal.

import { button, el } from "./dom.js";

export function commandBox({ line, file }, which = "as downloaded from Keep") {
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(line);
    copy.textContent = "Copied";
  });
  return el(
    "div",
    { class: "command" },
    el("p", { class: "muted" }, "The same in a terminal", file && `, with ${file} ${which}`),
    el("div", {}, el("code", {}, line), copy),
  );
}
