// How a seat acts: by a card, by a tap or a drag on the map, or by the main button.
import { showCards } from "./cards.js";
import { add, button, byId, redraw } from "./dom.js";
import { Plan } from "./plan.js";
import { headings, meanings, valueFor } from "./taps.js";
import { Typing } from "./typing.js";
import { asValue, lineFor, quoted, readable } from "./words.js";

const ENDS_A_TURN = { end: "End turn", pass: "Pass" };
const MOST_OTHER_MEANINGS = 5;

export class Acting {
  plan = null;

  constructor(table) {
    this.table = table;
    this.typing = new Typing(this);
  }

  get view() {
    return this.table.view;
  }

  get isWaiting() {
    const { up, actor } = this.view;
    return Boolean(actor) && up.length > 0 && !up.includes(actor.name);
  }

  show() {
    const { actor, reacting, n, gm } = this.view;
    const wasAsked = this.isAsked;
    this.isAsked = reacting && !this.isWaiting;
    if (this.plan?.actor && (this.plan.actor.name !== actor?.name || this.isAsked !== wasAsked)) this.close();
    if (this.shownAt !== n && !this.table.poster.isBusy) {
      this.plan?.update();
      this.table.poster.clear();
    }
    this.shownAt = n;
    const last = actor?.cards.find((card) => card.fits && ENDS_A_TURN[card.verb] && !this.isWaiting);
    const cards = (actor?.cards ?? []).filter((card) => card !== last);
    const roll = (dice) => this.declare(`core.roll ${dice}`);
    showCards(byId("cards"), cards, this.isWaiting && !gm && !actor.state, (card) => this.onCard(card), roll);
    this.showMainButton(last);
    byId("hint").textContent = this.hint();
    byId("later").hidden = !this.isWaiting;
    this.showQueue(actor);
  }

  showMainButton(last) {
    const { actor, gm } = this.view;
    const step = gm ? gm.next : last && { label: ENDS_A_TURN[last.verb], line: lineFor(actor.name, last.verb) };
    Object.assign(byId("next"), { hidden: !step, textContent: step?.label ?? "" });
    byId("next").onclick = async () => {
      if (step.line) return this.table.poster.declare(step.line, () => this.followTheTurn());
      await this.table.select(step.actor);
      const card = this.view.actor.cards.find(({ verb }) => verb === step.verb);
      if (card) this.open(card);
    };
  }

  followTheTurn() {
    this.close();
    this.table.choices.actor = null;
  }

  hint() {
    const { actor, gm } = this.view;
    if (!actor) return gm ? "No one is here yet. Add characters and monsters with the buttons above." : "";
    if (this.isAsked) return `${actor.name} may react, or pass.`;
    if (actor.state) return actor.state === "down" ? `${actor.name} is down.` : `${actor.name} is out of the game.`;
    if (gm) return this.isPlacedByTap ? `Click the map to place ${actor.name}, or drag their token.` : "";
    if (this.isWaiting) return "What you pick now waits for your turn.";
    return this.view.moment.shapes.some(({ label }) => label === actor.name) && this.view.up.length
      ? "Tap a card, or the map."
      : "";
  }

  // Out of their turn, the GM puts someone down where a player would have to move.
  get isPlacing() {
    const { actor, up } = this.view;
    return Boolean(actor?.placing) && actor.isActor && !up.includes(actor.name);
  }

  // Once a fight is on, a stray click must not move anyone.
  get isPlacedByTap() {
    return this.isPlacing && (!this.view.up.length || this.table.unplaced.includes(this.view.actor.name));
  }

  showQueue(actor) {
    redraw(byId("queued"), [actor?.name, actor?.queued], (parent) => {
      if (!actor?.queued.length) return;
      const notice = add(parent, "p", "notice soft");
      add(notice, "span", "", `Queued: ${actor.queued.map(readable).join("; ")}`);
      button(notice, "Withdraw", () => this.declare(lineFor(actor.name, "core.withdraw")));
    });
  }

  onCard(card) {
    const isOneTap = ["Rolls", "Reactions"].includes(card.group) && !Object.keys(card.asks).length;
    const words = [card.verb, ...Object.entries(card.given).map((pair) => pair.join("="))].join(" ");
    if (isOneTap) this.declare(lineFor(this.view.actor.name, words));
    else this.open(card);
  }

  open(card, values = {}, others = [], actor = this.view.actor) {
    this.table.openTab("acting");
    this.table.poster.clear();
    this.setFilling(true);
    this.plan = new Plan(this, actor, card, values, others);
    byId("acting").scrollTop = 0;
    Object.assign(byId("form"), { tabIndex: -1 }).focus({ preventScroll: true });
  }

  close() {
    const hadFocus = byId("form").contains(document.activeElement);
    this.plan = null;
    this.table.map.pick(null);
    this.table.map.plan(null);
    this.setFilling(false);
    if (hadFocus) Object.assign(byId("choosing"), { tabIndex: -1 }).focus({ preventScroll: true });
  }

  setFilling(isFilling) {
    byId("form").hidden = !isFilling;
    byId("choosing").hidden = isFilling;
    byId("acting").classList.toggle("filling", isFilling);
    byId("acting").scrollTop = 0;
  }

  situate(tapped) {
    const { shapes } = this.table.map.moment;
    return { ...tapped, shapes, headings: headings(shapes, this.view.actor?.name) };
  }

  async onTap(tapped) {
    const { actor, actors, gm, moment } = this.view;
    const tap = this.situate(tapped);
    if (this.plan && !this.plan.isGuessed && this.plan.takeTap(tap)) return;
    if (tap.token && actors.includes(tap.token) && (gm || tap.token !== actor.name))
      return this.table.select(tap.token);
    if (!actor || tap.token === actor.name) return this.close();
    if (this.isPlacedByTap && valueFor(actor.placing, tap)) return this.place(tap);
    if (!this.isPlacing && this.guess(tap)) return;
    // Someone who travels with a party is not on the map, so the tap is the party's.
    const isShown = (name) => moment.shapes.some(({ kind, label }) => kind === "token" && label === name);
    const party = !isShown(actor.name) && actors.find(isShown);
    if (!party) return this.close();
    await this.table.select(party);
    this.guess(this.situate(tapped));
  }

  async onDrop(name, tapped) {
    await this.table.select(name);
    const tap = { ...this.situate(tapped), token: undefined, doorVerb: undefined };
    if (this.view.actor?.name !== name) return;
    if (this.isPlacing || !this.guess(tap)) this.place(tap);
  }

  place(tap) {
    const { name, placing } = this.view.actor;
    const value = placing && valueFor(placing, tap);
    const where = placing?.takes.includes("X,Y") ? value : value && asValue(value);
    if (where)
      this.table.poster.declare(`core.set ${asValue(name)} ${placing.name}=${where}`, () => this.afterPlacing(name));
  }

  // Those who were just added are placed one after another.
  afterPlacing(name) {
    this.close();
    this.table.unplaced = this.table.unplaced.filter((each) => each !== name);
    this.table.choices.actor = this.table.unplaced[0] ?? null;
  }

  guess(tap) {
    const { actor, moment } = this.view;
    const sideOf = (name) => moment.cast.find((member) => member.name === name)?.side;
    const all = meanings(actor, tap, Boolean(tap.token) && sideOf(tap.token) !== sideOf(actor.name), this.isWaiting);
    const openOne = (chosen) => {
      const others = all.filter((each) => each !== chosen && (tap.token || each.card.group === "Actions"));
      const offered = others.slice(0, MOST_OTHER_MEANINGS).map((each) => [each.card.title, () => openOne(each)]);
      if (actor.placing && !tap.token) offered.push(["Just put them there", () => this.place(tap)]);
      this.open(chosen.card, chosen.values, offered);
      this.plan.isGuessed = chosen === all[0];
    };
    if (all.length) openOne(all[0]);
    return all.length > 0;
  }

  queue(lines) {
    const { name, queued } = this.view.actor;
    return this.declare(lineFor(name, `core.queue ${[...queued, ...lines].map(quoted).join(" ")}`));
  }

  declare(line) {
    return this.table.poster.declare(line, () => this.close());
  }
}
