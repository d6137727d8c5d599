// Keep: the game file, the report and the workbook, as downloads.

import { bench } from "./bench.js";
import { commandBox } from "./command.js";
import { byId, el, show } from "./dom.js";
import { Form } from "./form.js";
import { Task } from "./task.js";

const LINK_MS = 60_000; // for the browser to fetch a download, before its memory is given back

export function startKeep() {
  const task = new Task(byId("keep-status"));
  const card = el("button", { value: "card" }, "Download the strategy card");
  const form = new Form(write, [
    el("button", { class: "primary", value: "report" }, "Download the report"),
    el("button", { value: "workbook" }, "Download the workbook"),
    card,
  ]);
  byId("report-form").append(form.element);

  function forget() {
    task.cancel();
    show(byId("kept"));
    show(byId("keep-command"));
  }

  function write(fields, pressed) {
    forget();
    task.run({ job: "keep", rules: bench.rules, document: pressed.value, fields }, "Writing", {
      answer({ name, content, command }) {
        download(name, Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0)));
        show(byId("kept"), `${name} is in your downloads.`);
        show(byId("keep-command"), commandBox(command, "as downloaded here"));
      },
    });
  }

  // Rules with a mistake can be kept too.
  byId("keep-game").onclick = () => download(bench.fileName, bench.rules.text);
  bench.on("opened", () => form.clear());
  bench.on("changed", () => {
    forget();
    show(byId("show-command"));
  });
  bench.on("read", (game) => {
    show(byId("show-command"), !game.show.file && commandBox(game.show));
    form.describe(game.forms.report);
    card.hidden = !game.forms.strategy;
  });
  return {};
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_MS);
}
