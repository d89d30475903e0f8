// Adding monsters and characters. What would be added is shown first, as the rules read it.
import { ask, pause, TYPING_SECONDS, tell } from "./api.js";
import { showGauges, showSheet } from "./creature.js";
import { Dialog } from "./dialog.js";
import { add, button, labelled, menu, named, pressed, textBox, tickBox } from "./dom.js";
import { asValue, inWords } from "./words.js";

// Shows a trial, under a button that plays it. Only the latest that was asked for is shown.
export class Trial {
  constructor(table, dialog, parent, label) {
    Object.assign(this, { table, dialog });
    this.go = button(add(parent, "div", "buttons"), label, () => this.play());
    Object.assign(this.go, { className: "main", disabled: true });
    this.shown = add(parent, "div");
  }

  async ask(body) {
    this.wanted = body;
    this.go.disabled = true;
    await pause(TYPING_SECONDS);
    if (this.wanted !== body) return;
    const found = await this.dialog.attempt(() => tell("trial", body));
    if (this.wanted !== body) return;
    this.found = found;
    this.shown.replaceChildren();
    this.go.disabled = !found?.line;
    for (const text of found?.told ?? []) add(this.shown, "p", "", text);
    for (const each of found?.added.slice(0, body.like ? 1 : undefined) ?? []) {
      add(add(this.shown, "p"), "b", "", body.like ?? each.name);
      showGauges(this.shown, each);
      showSheet(this.shown, each);
    }
  }

  async play() {
    const names = this.found.added.map(({ name }) => name);
    this.dialog.close();
    await this.table.poster.declare(this.found.line, () => {
      this.table.acting.close();
      this.table.unplaced = names;
      this.table.choices.actor = names[0] ?? null;
    });
  }
}

export function addMonsters(table) {
  const dialog = new Dialog("Add monsters");
  const [left, right] = (({ body }) => {
    const beside = add(body, "div", "beside");
    return [add(beside, "div"), add(beside, "div")];
  })(dialog);
  const search = textBox(labelled(left, "Search"), { type: "search" });
  const list = add(left, "div", "cards found");
  const count = textBox(labelled(right, "How many"), { value: "1", inputMode: "numeric" });
  const side = textBox(labelled(right, "Side"), { value: "monsters" });
  const hidden = tickBox(right, "Hidden from the players");
  const trial = new Trial(table, dialog, right, "Add");
  let like = null;
  right.oninput = () => {
    const more = `side=${asValue(side.value.trim() || "monsters")}${hidden.checked ? " hidden=yes" : ""}`;
    if (like) trial.ask({ like, count: Number.parseInt(count.value, 10) || 1, more });
  };
  search.oninput = () =>
    dialog.attempt(async () => {
      const words = search.value;
      const { names } = await ask("creatures", { words });
      if (words !== search.value) return;
      list.replaceChildren();
      if (!names.length) add(list, "p", "soft", "None. Build one as a character, or bring in a file.");
      for (const name of names) {
        const chosen = button(list, name, () => {
          like = name;
          for (const each of list.children) pressed(each, each === chosen);
          right.oninput();
        });
      }
    });
  search.oninput();
  search.focus();
}

export function addCharacter(table) {
  const dialog = new Dialog("Add a character");
  const beside = add(dialog.body, "div", "beside");
  const left = add(beside, "div");
  const name = textBox(labelled(left, "Name"));
  const side = textBox(labelled(left, "Side"), { value: "party" });
  const trial = new Trial(table, dialog, add(beside, "div"), "Add");
  const readers = [];
  left.oninput = () => {
    const stated = readers.map(([field, read]) => [field, read()]).filter(([, value]) => value);
    const fields = [["side", asValue(side.value.trim() || "party")], ...stated].map((pair) => pair.join("="));
    if (name.value.trim()) trial.ask({ line: `core.add ${asValue(name.value.trim())} ${fields.join(" ")}` });
  };
  name.focus();
  dialog.attempt(async () => {
    for (const pick of (await ask("creatures")).picks) readers.push([pick.field, addPick(left, pick)]);
  });
}

// It gives a function that reads what has been picked.
function addPick(parent, { label, choices, several }) {
  const row = labelled(parent, label);
  const options = [["", ""], ...choices.map((each) => [each, inWords(each)])];
  const box = named(choices.length ? menu(row, options) : textBox(row), label);
  if (!several) return () => (choices.length && box.value ? asValue(box.value) : box.value.trim());
  const [chips, picked] = [add(parent, "div", "buttons"), new Set()];
  box.oninput = () => {
    const { value } = box;
    box.value = "";
    if (!value || picked.has(value)) return;
    picked.add(value);
    const remove = () => {
      picked.delete(value);
      chip.remove();
      parent.oninput();
    };
    const chip = button(chips, `${inWords(value)} ✕`, remove, `Take away ${value}`);
  };
  return () => [...picked].map(asValue).join(",");
}
