// The game on the bench, which every screen works on. Its events:
//   opened   another game has taken its place
//   changed  the rules are no longer those that any answer on the page is about; `detail` says where they changed
//   text     the text is new
//   read     the server has read the rules, and `game` says what they offer

class Bench extends EventTarget {
  rules = { name: "", text: "" };
  original = ""; // the text that the edits began from
  game = null; // null until the present rules have been read without a mistake
  settings = new Map(); // changes as --set takes them, which the server has yet to write into the text

  get fileName() {
    return this.rules.name.includes(".") ? this.rules.name : `${this.rules.name}.toml`;
  }

  on(event, listener) {
    this.addEventListener(event, ({ detail }) => listener(detail));
  }

  open(rules, original = rules.text) {
    Object.assign(this, { rules, original });
    this.#tell("opened");
    this.edit(rules.text, null);
  }

  edit(text, spot) {
    this.settings.clear();
    this.#write(text);
    this.#change(spot);
  }

  set(key, value) {
    this.settings.set(key, value);
    this.#change(key);
  }

  accept(game) {
    this.settings.clear();
    this.game = game;
    if (game.text !== this.rules.text) this.#write(game.text);
    this.#tell("read", game);
  }

  #write(text) {
    this.rules = { name: this.rules.name, text };
    this.#tell("text", text);
  }

  #change(spot) {
    this.game = null;
    this.#tell("changed", spot);
  }

  #tell(event, detail) {
    this.dispatchEvent(new CustomEvent(event, { detail }));
  }
}

export const bench = new Bench();
