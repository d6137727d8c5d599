// Building and updating the page. Strings always become text; only `fromServer` reads HTML.

export const byId = (id) => document.getElementById(id);

/** `el("p", { class: "muted", onclick }, "text", child)`. Whatever is false or null is left out. */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(text, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, text);
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function show(parent, ...children) {
  parent.replaceChildren(...present(children));
}

function present(children) {
  return children.flat().filter((child) => child || child === 0);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** The nodes of HTML that banco's own presenters wrote, with every user's text escaped. */
export function fromServer(html = "") {
  const template = el("template");
  template.innerHTML = html;
  return [...template.content.childNodes];
}

/** Gives `parent` the likeness of `children`, keeping the nodes that it can: a field being typed in stays as it is. */
export function morph(parent, children) {
  const old = [...parent.childNodes];
  old.slice(children.length).forEach((node) => node.remove());
  children.forEach((wanted, place) => {
    const node = old[place];
    if (!node) parent.append(wanted);
    else if (node.nodeName !== wanted.nodeName || node.name !== wanted.name) node.replaceWith(wanted);
    else if (node.nodeType === Node.TEXT_NODE) node.data = wanted.data;
    else morphElement(node, wanted);
  });
}

function morphElement(element, wanted) {
  for (const name of element.getAttributeNames()) if (!wanted.hasAttribute(name)) element.removeAttribute(name);
  for (const { name, value } of wanted.attributes) element.setAttribute(name, value);
  const { value, checked } = wanted;
  morph(element, [...wanted.childNodes]);
  if (element.matches("input:not(:focus), select")) element.value = value;
  if (element.type === "checkbox") element.checked = checked;
}

/** On a narrow screen an answer lies under its form, and may be out of sight. */
export function reveal(element) {
  if (element.getBoundingClientRect().top > 0.7 * innerHeight) element.scrollIntoView();
}

/** The items of a `dl.headlines`, from [label, figure, gloss]. */
export function headlines(items) {
  return items.map(([label, figure, gloss]) =>
    el("div", {}, el("dt", {}, label), el("dd", { class: "figure" }, figure), el("dd", {}, gloss)),
  );
}
