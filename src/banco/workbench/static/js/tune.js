// Tuning: the nearest pays with a given edge go straight into the rules.

import { bench } from "./bench.js";
import { commandBox } from "./command.js";
import { byId, el, fromServer, show } from "./dom.js";
import { Form } from "./form.js";
import { Task } from "./task.js";

export function startTune() {
  const task = new Task(el("div"));
  const result = el("div");
  const form = new Form(tune);
  byId("tune").append(form.element, task.place, result);

  function tune(fields) {
    if (bench.settings.size > 0) return; // a pay is yet to be written into the text
    show(result);
    task.run({ job: "ask", rules: bench.rules, question: "tune", fields }, "Tuning", {
      answer({ text, html, command }) {
        bench.edit(text, Symbol("tuning"));
        const summary = el("summary", {}, "The tuned pays are in the rules. What changed?");
        show(result, el("details", {}, summary, fromServer(html), commandBox(command, "as it was before tuning")));
      },
    });
  }

  bench.on("opened", () => {
    byId("tune").hidden = true;
    form.clear();
  });
  bench.on("read", ({ forms }) => {
    byId("tune").hidden = !forms.tune;
    if (forms.tune) form.describe(forms.tune);
  });
  bench.on("changed", () => {
    task.cancel();
    show(result);
  });
}
