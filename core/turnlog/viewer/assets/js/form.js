// The choices of one action, as controls. `values` holds each field as a line has it.
import { add, button, folded, labelled, menu, named, pressed, textBox } from "./dom.js";
import { asValue, inWords, unquoted } from "./words.js";

const MOST_CHIPS = 14;
const LABELS = { on: "Target", at: "Aimed at", using: "With", dc: "DC", expression: "Dice" };
const HINTS = { N: "a number", DICE: "such as 2d6+3", "X,Y": "tap the map", HEX: "tap the map" };

export class Fields {
  // A card gives some fields and `asks` for others. The rest of the verb's are folded away.
  constructor(parent, form, { given = {}, asks = {}, most = 1, usual = {} }, values, onChange) {
    Object.assign(this, { form, asks, most, usual, onChange, values: { ...given, ...values }, shows: new Map() });
    this.byHand = values;
    const free = form.fields.filter(({ name }) => !(name in given));
    const isMain = ({ name, required, pairs }) => name in asks || name in values || required || pairs;
    for (const field of free.filter(isMain)) this.addControl(parent, field);
    const rest = free.filter((field) => !isMain(field));
    const more = rest.length && folded(parent, "More choices");
    for (const field of rest) this.addControl(more, field);
    for (const [name, choices] of Object.entries(asks)) {
      const isObvious = choices.length === 1 || name === "level";
      if (isObvious && choices.length && !(name in this.values)) this.values[name] = choices[0][0];
    }
    this.takeUsual();
  }

  // The ruleset's own first offer against a target has the right weapon, or the like.
  takeUsual() {
    const usual = this.usual[unquoted(this.values.target ?? "")] ?? {};
    this.values = { ...this.values, ...usual, ...this.byHand };
    for (const show of this.shows.values()) show();
  }

  set(name, value) {
    this.values[name] = value;
    this.byHand = { ...this.byHand, [name]: value };
    this.takeUsual();
    this.onChange();
  }

  picked(name) {
    return this.values[name]?.match(/"(?:\\.|[^"\\])*"|[^,]+/g) ?? [];
  }

  // Where several may be picked, a second tap takes one away.
  pick(field, value) {
    if (!(field.required || field.isName || field.isPlace) && this.values[field.name] === value)
      return this.set(field.name, "");
    const before = field.isList && (this.most > 1 || !(field.name in this.asks)) ? this.picked(field.name) : [];
    const after = before.includes(value) ? before.filter((each) => each !== value) : [...before, value];
    this.set(field.name, after.slice(field.name in this.asks ? -this.most : 0).join(","));
  }

  addControl(parent, field) {
    const title = field.pairs ? "Values" : (field.label ?? LABELS[field.name] ?? inWords(field.name));
    const known = field.closed || field.isName ? field.choices.map((each) => [asValue(each), each]) : [];
    const choices = this.asks[field.name]?.length ? this.asks[field.name] : known;
    const isChips = choices.length && (field.isList || (field.name in this.asks && choices.length <= MOST_CHIPS));
    const row = isChips ? this.addChips(parent, field, title, choices) : this.addBox(parent, field, title, choices);
    if (field.help && !(field.name in this.asks)) add(row, "small", "", field.help);
  }

  addChips(parent, field, title, choices) {
    const row = add(parent, "div", "field");
    add(row, "span", "", field.isList && this.most > 1 ? `${title}s, up to ${this.most}` : title);
    const group = named(add(row, "div", "buttons chips"), title);
    group.setAttribute("role", "group");
    const chips = choices.map(([value, text]) => [value, button(group, text, () => this.pick(field, value))]);
    this.shows.set(field.name, () => {
      const picked = field.isList ? this.picked(field.name) : [this.values[field.name]];
      for (const [value, chip] of chips) pressed(chip, picked.map(String).map(unquoted).includes(unquoted(value)));
    });
    return row;
  }

  addBox(parent, field, title, choices) {
    const label = labelled(parent, title);
    const hint = field.pairs ? "such as hp=7" : field.default || HINTS[field.takes.find((each) => HINTS[each])] || "";
    const box = choices.length
      ? menu(label, [["", field.default ? `as usual (${field.default})` : ""], ...choices])
      : textBox(label, { placeholder: hint, autocapitalize: "off" });
    const isText = field.text && !choices.length;
    box.name = field.name;
    box.oninput = () => this.set(field.name, isText && box.value.trim() ? asValue(box.value.trim()) : box.value.trim());
    this.shows.set(field.name, () => {
      const value = this.values[field.name] ?? "";
      if (document.activeElement !== box) box.value = isText ? unquoted(value) : value;
    });
    return label;
  }

  // What must still be chosen. Of several ways to say where, one is enough.
  get missing() {
    const isAimed = this.form.fields.some(({ name, isPlace }) => isPlace && this.values[name]);
    const isNeeded = ({ name, required, isPlace, isName }) =>
      required || (name in this.asks && (isName || (isPlace && !isAimed)));
    return this.form.fields.find((field) => isNeeded(field) && !this.values[field.name]);
  }

  words() {
    const isPairs = (name) => this.form.fields.some((field) => field.name === name && field.pairs);
    const stated = Object.entries(this.values).filter(([, value]) => value);
    return [this.form.verb, ...stated.map(([name, value]) => (isPairs(name) ? value : `${name}=${value}`))].join(" ");
  }
}
