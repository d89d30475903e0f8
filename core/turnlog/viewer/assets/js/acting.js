// The controls with which a seat acts: whom for, ready-made actions, forms, the queue, and a typed line.
import { post, tell } from "./api.js";
import { add, button, byId } from "./dom.js";
import { asValue, quoted, VerbForm } from "./form.js";
import { canMove, headings, meanings, valueFor } from "./taps.js";

const MOST_ACTORS_AS_BUTTONS = 4;
const MOST_VERBS_AS_BUTTONS = 6;
const MOST_OFFERS_UNFOLDED = 4;

const wordsIn = (text) => text.match(/(?:"(?:\\.|[^"\\])*"|[^\s"])+/g) ?? [];
const unquoted = (word) => (/^"(?:\\.|[^"\\])*"$/.test(word) ? word.slice(1, -1).replace(/\\(["\\])/g, "$1") : word);

export class Acting {
  form = null;
  isPosting = false;

  // `table` has the latest view, the choices that it was asked with, and refresh().
  constructor(table) {
    this.table = table;
    byId("typing").onsubmit = (event) => {
      event.preventDefault();
      this.sendTyped();
    };
    byId("line").onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      this.sendTyped();
    };
    byId("later").onclick = () => this.sendTyped(true);
    byId("line").oninput = () => this.complete();
  }

  get view() {
    return this.table.view;
  }

  get isWaiting() {
    const { up, actor } = this.view;
    return Boolean(actor) && up.length > 0 && !up.includes(actor.name);
  }

  show() {
    const { actor, gm, actors, up, reacting } = this.view;
    const wasAsked = this.isAsked;
    this.isAsked = reacting && !this.isWaiting;
    if (this.form?.actor && (this.form.actor.name !== actor?.name || this.isAsked !== wasAsked)) this.close();
    if (this.form?.actor && this.shownAt !== this.view.n && !this.isPosting) {
      this.form.offerQueue(this.isWaiting);
      this.form.showOdds();
    }
    if (this.shownAt !== this.view.n && !this.isPosting) byId("said").replaceChildren();
    this.shownAt = this.view.n;
    this.showWho(actors, actor, up);
    this.showOffers();
    this.showVerbs(actor, gm);
    byId("hint").textContent = this.hint();
    byId("later").hidden = !this.isWaiting;
    this.showQueue(actor);
  }

  hint() {
    const { actor, gm, moment } = this.view;
    if (!actor) return gm ? "No one is in the game yet. Add someone with the GM's verbs." : "";
    if (this.isAsked) return `${actor.name} may react, or pass.`;
    if (this.isWaiting) return `It is not ${actor.name}'s turn. You can queue actions.`;
    if (!moment.shapes.some(({ kind, label }) => kind === "token" && label === actor.name)) return "";
    return canMove(actor.forms) ? "Tap the map to move or to pick a target." : "Tap the map to pick a target.";
  }

  // Where there are many, a verb's offers fold into one button. In a game of few verbs, each has a button.
  showOffers() {
    const { actor, gm, up, moment } = this.view;
    const [offers, unfolded] = [byId("offers"), byId("unfolded")];
    offers.replaceChildren();
    unfolded.replaceChildren();
    if (gm?.next) button(offers, gm.next, () => this.declare(gm.next)).className = "main";
    if (!actor) return;
    const isTappable = ({ words }) => moment.shapes.length && /=-?\d+,-?\d+/.test(words);
    const listed = actor.offers.filter((each) => !isTappable(each));
    const offer = (parent, { line, words }) => {
      button(parent, words, () => this.confirm(line, words)).className = this.isAsked ? "main" : "";
    };
    for (const verb of new Set(listed.map((each) => each.verb))) {
      const alike = listed.filter((each) => each.verb === verb);
      if (alike.length === 1 || listed.length <= MOST_OFFERS_UNFOLDED) {
        for (const each of alike) offer(offers, each);
        continue;
      }
      const isOpen = this.unfolded === verb;
      button(offers, `${verb}…`, () => {
        this.unfolded = isOpen ? null : verb;
        this.showOffers();
        unfolded.scrollIntoView({ block: "nearest" });
      }).ariaPressed = isOpen;
      for (const each of isOpen ? alike : []) offer(unfolded, each);
    }
    const own = actor.forms.filter((form) => !form.isCore && form.verb !== "initiative");
    for (const form of own.length <= MOST_VERBS_AS_BUTTONS && !this.isAsked ? own : []) {
      if (!listed.some(({ verb }) => verb === form.verb)) button(offers, `${form.verb}…`, () => this.open(form, actor));
    }
    if (gm && up.includes(actor.name)) {
      button(offers, `Let a bot play ${actor.name}`, () => this.declare(`core.autoplay ${asValue(actor.name)}`));
    }
  }

  showWho(actors, actor, up) {
    const who = byId("who");
    const titled = (name) => `${name}${up.includes(name) ? " ▶" : ""}`;
    const choose = (name) => this.table.choose({ actor: name });
    who.replaceChildren();
    if (actors.length > MOST_ACTORS_AS_BUTTONS) {
      const menu = Object.assign(add(who, "select"), { ariaLabel: "Act for", onchange: () => choose(menu.value) });
      for (const name of actors)
        Object.assign(add(menu, "option", "", titled(name)), { value: name, selected: name === actor.name });
    } else if (actors.length > 1) {
      for (const name of actors) button(who, titled(name), () => choose(name)).ariaPressed = name === actor.name;
    }
  }

  showVerbs(actor, gm) {
    const menu = (title, forms, owner) => {
      const select = Object.assign(add(byId("verbs"), "select"), { ariaLabel: title });
      add(select, "option", "", title);
      for (const { verb } of forms) add(select, "option", "", verb);
      select.onchange = () => {
        if (select.selectedIndex) this.open(forms[select.selectedIndex - 1], owner);
        select.selectedIndex = 0;
      };
    };
    const verbs = JSON.stringify([actor?.name, actor?.forms, actor?.arms, gm?.forms]);
    if (verbs === this.verbs) return;
    this.verbs = verbs;
    byId("verbs").replaceChildren();
    if (actor) menu("All actions…", actor.forms, actor);
    if (gm) menu("GM's verbs…", gm.forms, null);
  }

  showQueue(actor) {
    byId("queued").replaceChildren();
    if (!actor?.queued.length) return;
    add(byId("queued"), "p", "", `Queued for ${actor.name}'s turn: ${actor.queued.join("; ")}`);
    button(byId("queued"), "Withdraw", () => this.declare(`${asValue(actor.name)}: core.withdraw`));
  }

  // A ready-made action that is aimed at someone opens as its form, so that its odds are seen first.
  confirm(line, words) {
    const { actor, moment } = this.view;
    const [verb, ...rest] = wordsIn(words);
    const form = actor.forms.find((each) => each.verb === verb);
    const positional = form?.fields.filter((each) => each.positional) ?? [];
    const given = rest.map((word, place) => {
      const [, name, value] = word.match(/^([\w.-]+)=(.*)$/) ?? [word, positional[place]?.name, word];
      return [name, unquoted(value)];
    });
    const isAimed = given.some(([, value]) => value !== actor.name && moment.cast.some(({ name }) => name === value));
    if (!isAimed || !given.every(([name]) => form?.fields.some((each) => each.name === name)))
      return this.declare(line);
    this.open(form, actor);
    for (const [name, value] of given) this.form.fill(name, value);
    // A value that the form has no room for would be lost.
    if (given.some(([name, value]) => this.form.inputs.get(name).value !== value)) {
      this.close();
      this.declare(line);
    }
  }

  open(form, actor, others = []) {
    const ways = headings(this.view.moment.shapes, actor?.name);
    const actions = {
      odds: (line) => this.odds(line),
      declare: (line) => this.declare(line),
      queue: (words) => this.queue([words]),
      mark: (value) => this.table.map.pick(value && (ways.find((way) => way.value === value) ?? { value })),
      close: () => this.close(),
      headings: ways,
    };
    this.form = new VerbForm(byId("form"), actor, form, actions);
    this.form.offerQueue(Boolean(actor) && this.isWaiting);
    const row = add(byId("form"), "div", "buttons");
    for (const other of others.filter((each) => each.form !== form)) {
      button(row, `or ${other.form.verb}`, () => this.openAt(other, others));
    }
    byId("form").hidden = false;
    byId("choosing").hidden = true;
    byId("said").replaceChildren();
    this.form.showOdds();
  }

  openAt({ form, field, value }, all) {
    this.open(form, this.view.actor, all);
    this.form.fill(field.name, value);
    this.form.openedByTap = true;
  }

  close() {
    this.form = this.unfolded = null;
    this.table.map.pick(null);
    byId("form").hidden = true;
    byId("choosing").hidden = false;
  }

  async onTap(tapped) {
    const { actor, actors, gm, moment } = this.view;
    const tap = { ...tapped, headings: headings(moment.shapes, actor?.name) };
    const field =
      this.form && !this.form.openedByTap && this.form.fields.find((each) => valueFor(each, tap, moment.shapes));
    if (field) return this.form.fill(field.name, valueFor(field, tap, moment.shapes));
    const sideOf = (name) => moment.cast.find((member) => member.name === name)?.side;
    const isFoe =
      Boolean(tap.token) && sideOf(tap.token) !== sideOf(actor?.name) && (gm || !actors.includes(tap.token));
    if (!actor || tap.token === actor.name) return this.close();
    if (!isFoe && actors.includes(tap.token)) return this.table.choose({ actor: tap.token });
    const all = meanings(actor.forms, tap, moment.shapes, isFoe);
    if (all.length) return this.openAt(all[0], all);
    // Someone who travels with a party is not on the map, so the tap is the party's.
    const isShown = (name) => moment.shapes.some(({ kind, label }) => kind === "token" && label === name);
    const party = !isShown(actor.name) && actors.find(isShown);
    if (!party) {
      byId("hint").textContent = "Nothing there can be picked. Tap someone, or use a button.";
      return;
    }
    await this.table.choose({ actor: party });
    if (this.view.actor?.name === party) await this.onTap(tapped);
  }

  async odds(line) {
    const asked = tell("odds", { line, actor: this.view.actor.name }, { as: this.table.choices.as });
    const { summary = [], obstacle } = await asked.catch(() => ({}));
    if (obstacle && !this.isWaiting) return [[obstacle, obstacle.includes("refused") ? "bad" : "soft"]];
    return summary.map((text) => [text, ""]);
  }

  queue(lines) {
    const { name, queued } = this.view.actor;
    return this.declare(`${asValue(name)}: core.queue ${[...queued, ...lines].map(quoted).join(" ")}`);
  }

  // A second tap is ignored while the first is on its way, and until the page shows what came of it.
  async declare(line) {
    if (this.isPosting) return false;
    this.isPosting = byId("acting").ariaBusy = true;
    const say = (text, style = "") => add(byId("said"), "p", style, text);
    byId("said").replaceChildren();
    try {
      const {
        refused,
        remarks = [],
        answers = [],
      } = await post(line, null, () => {
        byId("said").replaceChildren();
        say("The table cannot be reached. Still trying…", "soft");
      });
      byId("said").replaceChildren();
      if (refused && !answers.length) say(`Refused: ${refused.reason}`, "bad");
      for (const text of [...answers, ...remarks]) say(text);
      if (!refused) this.close();
      byId("said").scrollIntoView({ block: "nearest" });
      await Promise.all([this.table.choose({ actor: null }), new Promise((resolve) => setTimeout(resolve, 350))]);
      return !refused;
    } catch (error) {
      byId("said").replaceChildren();
      say(error.message, "bad").scrollIntoView({ block: "nearest" });
      return false;
    } finally {
      this.isPosting = byId("acting").ariaBusy = false;
    }
  }

  // A line that starts with one of the actor's verbs needs no name before it.
  withActor(line) {
    const { actor } = this.view;
    const verbs = [...(actor?.forms.map((form) => form.verb) ?? []), "queue", "request", "withdraw"];
    return actor && verbs.includes(line.trim().split(" ")[0].toLowerCase())
      ? `${asValue(actor.name)}: ${line.trimStart()}`
      : line;
  }

  async sendTyped(isForLater = false) {
    const text = byId("line").value;
    const lines = text.split("\n").filter((line) => line.trim());
    if (!lines.length) return;
    const sent = isForLater ? this.queue(lines) : this.declare(lines.map((line) => this.withActor(line)).join("\n"));
    if (!(await sent)) return;
    if (byId("line").value === text) byId("line").value = "";
    byId("completions").replaceChildren();
  }

  async complete() {
    const box = byId("line");
    const text = box.value;
    const line = text.split("\n").at(-1);
    const isFirstWord = this.view.actor && !/[ :]/.test(line);
    const lines = [
      ...(isFirstWord ? [`${asValue(this.view.actor.name)}: ${line}`] : []),
      isFirstWord ? line : this.withActor(line),
    ];
    await new Promise((resolve) => setTimeout(resolve, 120));
    if (box.value !== text) return;
    const asked = lines.map((each) =>
      tell("complete", { line: each }, { as: this.table.choices.as }).catch(() => null),
    );
    const answers = line ? (await Promise.all(asked)).filter(Boolean) : [];
    if (box.value !== text) return;
    byId("completions").replaceChildren();
    for (const [word, replaces] of answers
      .flatMap((each) => each.offered.map((word) => [word, each.replaces]))
      .slice(0, 12)) {
      button(byId("completions"), word, () => {
        box.value = text.slice(0, text.length - replaces) + word;
        box.focus();
        this.complete();
      });
    }
    byId("completions").scrollIntoView({ block: "nearest" });
  }
}
