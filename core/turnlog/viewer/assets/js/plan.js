// A card that has been opened: its choices, what would come of it, and the button that declares it.
import { pause, TYPING_SECONDS, tell } from "./api.js";
import { add, button, byId } from "./dom.js";
import { Fields } from "./form.js";
import { valueFor } from "./taps.js";
import { asValue, inWords, lineFor, quoted, unquoted } from "./words.js";

export class Plan {
  // With no `actor`, it is one of the GM's verbs. `others` are other things that the same tap could have meant.
  constructor(acting, actor, card, values = {}, others = []) {
    Object.assign(this, { acting, actor, card, table: acting.table });
    const element = byId("form");
    element.replaceChildren();
    add(add(element, "p"), "b", "", card.title).after(` ${[card.detail, card.cost].filter(Boolean).join(" · ")}`);
    this.output = add(element, "output");
    const form = (actor ?? this.table.view.gm).forms.find(({ verb }) => verb === card.verb);
    const alternatives = add(element, "div", "buttons");
    for (const [title, open] of others) button(alternatives, title, open);
    this.fields = new Fields(element, form, card, values, () => this.onChange());
    if (card.about) add(element, "p", "soft", card.about);
    const row = add(element, "div", "buttons go");
    this.go = add(row, "button", "main");
    this.asking = button(row, "Ask the GM", () => this.request());
    button(row, "Cancel", () => acting.close());
    element.onsubmit = (event) => {
      event.preventDefault();
      this.submit();
    };
    this.update();
  }

  get isForLater() {
    const isAnytime = this.actor?.forms.find(({ verb }) => verb === this.card.verb)?.anytime;
    return Boolean(this.actor) && this.acting.isWaiting && !isAnytime && !this.table.view.gm;
  }

  get line() {
    return lineFor(this.actor?.name, this.fields.words());
  }

  onChange() {
    if (this.card.group === "Rolls" && !this.fields.missing && !byId("form").querySelector("details[open]"))
      this.submit();
    else this.update();
  }

  submit() {
    if (this.fields.missing) return;
    if (this.isForLater) this.acting.queue([this.fields.words()]);
    else this.acting.declare(this.line);
  }

  request() {
    this.acting.declare(lineFor(this.actor.name, `core.request ${quoted(this.fields.words())}`));
  }

  // Whether the tap meant anything to it.
  takeTap(tap) {
    const { form, asks } = this.fields;
    const open = form.fields.filter(({ name, required }) => name in asks || required || !this.actor);
    const field = open.find((each) => valueFor(each, tap));
    if (!field) return false;
    for (const other of open.filter((each) => this.actor && field.isPlace && each.isPlace))
      this.fields.byHand[other.name] = "";
    this.fields.pick(field, field.takes.includes("X,Y") ? valueFor(field, tap) : asValue(valueFor(field, tap)));
    return true;
  }

  async update() {
    const { line, fields } = this;
    const { missing } = fields;
    const aimed = fields.form.fields.find(({ name, isPlace, isName }) => (isPlace || isName) && fields.values[name]);
    this.table.map.pick(aimed && unquoted(fields.values[aimed.name]), this.actor?.name);
    this.table.map.plan(null);
    this.go.textContent = this.isForLater ? "Queue for my turn" : inWords(this.card.verb);
    this.go.disabled = Boolean(missing);
    this.asking.hidden = true;
    this.output.replaceChildren();
    if (missing?.isPlace || missing?.isName)
      add(this.output, "span", "soft", missing.isPlace ? "Tap the map." : "Pick someone.");
    if (missing || !this.actor || this.card.group === "Rolls") return;
    await pause(TYPING_SECONDS);
    if (line !== this.line) return;
    let preview = {};
    for (const odds of [false, true]) {
      const asked = tell(
        "preview",
        { line, odds, later: this.isForLater, actor: this.actor.name },
        { as: this.table.choices.as },
      );
      preview = { ...preview, ...(await asked.catch(() => ({}))) };
      if (line !== this.line || this.acting.plan !== this) return;
      this.showPreview(preview);
    }
  }

  showPreview({ odds, notes = [], obstacle, isRefused, isTheGms, shapes, marked }) {
    this.output.replaceChildren();
    if (obstacle && !this.isForLater) add(this.output, "span", isRefused ? "bad" : "soft", obstacle);
    for (const [text, style] of [...notes, [odds, ""]]) if (text) add(this.output, "span", style, text);
    this.asking.hidden = Boolean(this.table.view.gm) || !isTheGms;
    this.go.disabled = Boolean(isTheGms);
    this.table.map.plan(shapes && { shapes, marked });
  }
}
