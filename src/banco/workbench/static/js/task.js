// One place on the page that waits for the server. It runs one job at a time, and shows its progress and its errors.

import { button, capitalised, el, show } from "./dom.js";
import { messages, problemOf } from "./server.js";

const QUIET_MS = 400; // quick work needs no progress bar

export class Task {
  #running = null;
  #again = null;
  #timer = 0;
  #label = el("span");
  #meter = el("progress", { "aria-label": "Progress" });
  #stopper = button("Stop", () => this.#stop());
  #working = el("div", { class: "working", hidden: true }, this.#label, this.#meter, this.#stopper);
  #said = el("div", { role: "alert" });

  /** `place` is the element that gets the progress bar and the errors. */
  constructor(place) {
    this.place = place;
    place.append(this.#working, this.#said);
  }

  get busy() {
    return this.#running !== null;
  }

  /** Cancels the job before. `on` has functions for the kinds of message that matter, and for `stopped`. */
  async run(job, label, on) {
    this.cancel();
    const running = (this.#running = new AbortController());
    this.#again = { retry: () => this.run(job, label, on), on };
    this.place.dataset.busy = "";
    this.#progress({ label });
    this.#timer = setTimeout(() => (this.#working.hidden = false), QUIET_MS);
    try {
      for await (const message of messages(job, running.signal)) {
        if (running.signal.aborted) return;
        const [[kind, content]] = Object.entries(message);
        if (kind === "progress") this.#progress(content);
        else if (kind === "notice") this.#said.append(el("p", { class: "yellow" }, content));
        else if (kind === "error") this.#fail(content);
        else on[kind]?.(content);
      }
    } catch (error) {
      if (!running.signal.aborted) this.#fail(problemOf(error));
    } finally {
      if (this.#running === running) this.#rest();
    }
  }

  cancel() {
    this.#running?.abort();
    this.#rest();
    show(this.#said);
  }

  #rest() {
    clearTimeout(this.#timer);
    this.#running = null;
    this.#working.hidden = true;
    delete this.place.dataset.busy;
  }

  #stop() {
    this.cancel();
    const again = button("Start again", this.#again.retry);
    show(this.#said, el("p", { class: "working" }, el("span", {}, "Stopped."), again));
    again.focus({ preventScroll: true });
    this.#again.on.stopped?.();
  }

  #progress({ label, share }) {
    this.#label.textContent = capitalised(label);
    if (share == null) this.#meter.removeAttribute("value");
    else this.#meter.value = share;
  }

  #fail(problem) {
    // An error in what was asked has a place, even if an empty one. Any other may be gone at a second try.
    const action = this.#again.on.error?.(problem) ?? (!("place" in problem) && button("Try again", this.#again.retry));
    this.#said.append(problemBox(problem, action));
  }
}

/** A remedy has its commands between backticks. */
const withCode = (text) => text.split(/`(.+?)`/).map((part, place) => (place % 2 ? el("code", {}, part) : part));

export function problemBox({ line, place, cause, remedy }, action) {
  const where = line ? `Line ${line}${place && ` (${place})`}` : place;
  const [first, ...pointer] = cause.split("\n");
  return el(
    "div",
    { class: "problem" },
    el("p", {}, where && el("b", {}, `${where}: `), where ? first : capitalised(first)),
    pointer.length > 0 && el("pre", {}, pointer.join("\n")),
    remedy && el("p", {}, withCode(remedy)),
    action,
  );
}
