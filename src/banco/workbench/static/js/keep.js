// Keep: the game file, the report and the workbook, as downloads.

import { bench } from "./bench.js";
import { commandBox } from "./command.js";
import { byId, el, show } from "./dom.js";
import { Form } from "./form.js";
import { Task } from "./task.js";

const LINK_MS = 60_000; // for the browser to fetch a download, before its memory is given back

export function startKeep() {
  const task = new Task(byId("keep-status"));
  const form = new Form(write, [
    el("button", { class: "primary", value: ".html" }, "Download the report"),
    el("button", { value: ".xlsx" }, "Download the workbook"),
  ]);
  byId("report-form").append(form.element);

  function forget() {
    task.cancel();
    show(byId("kept"));
    show(byId("keep-command"));
  }

  function write(fields, pressed) {
    forget();
    task.run({ job: "keep", rules: bench.rules, suffix: pressed.value, fields }, "Writing", {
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
  bench.on("changed", forget);
  bench.on("read", ({ forms }) => form.describe(forms.report));
  return {};
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_MS);
}
