// A form that the server has described. Its fields are the arguments of one of banco's functions.

import { el, show } from "./dom.js";
import { cardPicker } from "./picker.js";

const PREFIX = "field-"; // a bare name, such as "matches", would hide the form's own method of that name

const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value.trim());

export class Form {
  #described = "";
  #buttons;

  /** `submit` gets the filled fields, and the button that was pressed. `buttons` stand in for the form's usual one. */
  constructor(submit, buttons = null) {
    this.#buttons = buttons;
    this.element = el("form", { autocomplete: "off" });
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      submit(this.filled(), event.submitter);
    });
  }

  /** Builds the fields, keeping what is typed in those that stay. With a `deck`, cards can be picked from it. */
  describe({ fields, button }, deck = null) {
    const described = JSON.stringify([fields, deck]);
    if (described === this.#described) return;
    const typed = new Map([...this.#fields()].map((field) => [field.name, field]));
    this.#described = described;
    const [usual, rare] = [false, true].map((wanted) => fields.filter((field) => field.rare === wanted).map(control));
    const picks = deck && fields.some((field) => field.type === "cards" && !field.rare);
    show(
      this.element,
      usual.length > 0 && el("div", { class: "fields" }, usual),
      picks && el("div", { class: "picking" }),
      el("div", { class: "buttons" }, this.#buttons ?? el("button", { class: "primary" }, button)),
      rare.length > 0 && el("details", {}, el("summary", {}, "More"), el("div", { class: "fields" }, rare)),
    );
    if (picks) show(this.element.querySelector(".picking"), cardPicker(deck, this.element));
    for (const field of this.#fields()) {
      const old = typed.get(field.name);
      if (old) Object.assign(field, { value: old.value, checked: old.checked });
      if (field.selectedIndex < 0) field.selectedIndex = 0;
      if (valueOf(field)) field.closest("details")?.setAttribute("open", ""); // nothing takes effect out of sight
    }
  }

  filled() {
    const entry = (field) => [field.name.slice(PREFIX.length), valueOf(field)];
    return Object.fromEntries([...this.#fields()].filter(valueOf).map(entry));
  }

  clear() {
    this.element.reset();
  }

  #fields() {
    return this.element.querySelectorAll("input[name], select[name]");
  }
}

export function checkbox(name, label, checked) {
  return el("label", { class: "flag" }, el("input", { type: "checkbox", name, checked }), label);
}

function control({ name: argument, label, hint, type, choices, needed, ticked }) {
  const name = PREFIX + argument;
  if (type === "flag") return checkbox(name, label, ticked);
  const option = (value) => el("option", { value }, value || hint);
  const options = choices.map(option);
  const labelled = (...field) => el("label", { "data-type": type }, el("span", {}, label), field);
  if (type === "choice") return labelled(el("select", { name, required: needed }, hint && option(""), options));
  const list = choices.length > 0 && el("datalist", { id: `${name}-suggestions` }, options);
  const typing = { placeholder: hint, spellcheck: "false", autocapitalize: "off", list: list && list.id };
  return labelled(el("input", { name, required: needed, ...typing }), list);
}
