// The live table: it asks for the seat's view whenever there is news, and hands it to each part of the page.
import { Acting } from "./acting.js";
import { ask, keepToken, listen } from "./api.js";
import { Board } from "./board.js";
import { showEditing, showGauges, showSheet } from "./creature.js";
import { Dispute } from "./dispute.js";
import { add, button, byId, pressed, redraw } from "./dom.js";
import { Feed } from "./feed.js";
import { showOrder } from "./order.js";
import { Poster } from "./posting.js";
import { Running } from "./running.js";
import { memberOf, shapeOf } from "./shapes.js";
import { showStart } from "./starting.js";
import { WallTools } from "./walls.js";

const TABS = { acting: "Act", story: "Story", order: "Order", sheet: "Sheet" };
const [BLANK_WIDTH, BLANK_HEIGHT] = [20, 16];
const gridLine = (...points) => shapeOf(["line", "grid", points, ""]);
const BLANK_GRID = [
  ...Array.from({ length: BLANK_WIDTH + 1 }, (_, x) => gridLine(x, 0, x, BLANK_HEIGHT)),
  ...Array.from({ length: BLANK_HEIGHT + 1 }, (_, y) => gridLine(0, y, BLANK_WIDTH, y)),
];

class Table {
  choices = { actor: null, as: null, scene: null };
  backdrops = new Map();
  unplaced = [];
  view = null;
  working = Promise.resolve();

  constructor() {
    this.poster = new Poster(this);
    this.acting = new Acting(this);
    this.walls = new WallTools(this);
    this.feed = new Feed(this, (record) => new Dispute(record, () => this.refresh()));
    this.map = new Board(byId("stage"), {
      onTap: (tap) => (this.walls.tool ? this.walls : this.acting).onTap(tap),
      mayDrag: (name) => !this.walls.tool && this.view.actors.includes(name),
      onDrop: (name, tap) => this.acting.onDrop(name, tap),
    });
    for (const [id, title] of Object.entries(TABS)) button(byId("tabs"), title, () => this.openTab(id)).value = id;
    this.openTab("acting");
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape" || !this.view?.started) return;
      this.walls.take(null);
      this.acting.close();
    });
  }

  openTab(chosen) {
    byId("playing").dataset.tab = chosen;
    for (const tab of byId("tabs").children) pressed(tab, tab.value === chosen);
    if (chosen === "story") this.feed.toTheEnd();
  }

  choose(choices) {
    Object.assign(this.choices, choices);
    return this.refresh();
  }

  select(actor) {
    return this.choose({ actor });
  }

  // One request at a time, and any number of calls meanwhile make one more.
  refresh() {
    this.waiting ??= this.working.then(() => {
      this.waiting = null;
      return this.load().catch(showTrouble);
    });
    this.working = this.waiting;
    return this.waiting;
  }

  async load() {
    const choices = { ...this.choices };
    const view = await ask("view", { ...choices, have: [...this.backdrops.keys(), this.picture?.version].join() });
    // Whoever has just come up comes forward, whichever actor was being looked at.
    const isCalled = view.started && this.view?.started && `${view.up}` !== `${this.view.up}`;
    if (isCalled && choices.actor && !this.unplaced.length && view.up.some((name) => view.actors.includes(name))) {
      this.choices.actor = null;
      return this.load();
    }
    showTrouble(null);
    if (!this.view) keepToken(view.isGm);
    document.body.classList.toggle("player", !view.isGm);
    byId("title").textContent = view.title;
    byId("seat").textContent = choices.as ? `as ${choices.as}'s player sees it` : view.seat;
    if (!view.started) return this.awaitGame(view);
    const isAfresh = !this.view?.started || choices.as !== this.shownAs;
    if (view.picture?.version !== this.picture?.version) this.picture = view.picture;
    if (isCalled && view.up.length) this.unplaced = [];
    Object.assign(this, { view: { ...view, moment: this.momentOf(view) }, shownAs: choices.as });
    this.show(this.view);
    await this.feed.catchUp(isAfresh);
  }

  async awaitGame(view) {
    const onStarted = async (findings) => {
      await this.refresh();
      for (const text of findings) this.poster.say(text, "bad");
    };
    if (!this.view && view.isGm) await showStart(onStarted);
    if (!view.isGm) byId("starting").textContent = "The GM has not started the game yet.";
    byId("starting").hidden = false;
    this.view = view;
  }

  // While a GM sets up on a grid that has no picture, it is drawn wide enough to put things on.
  momentOf({ moment, gm, up }) {
    const lots = Object.entries(moment.backdrops).map(([name, shapes]) => [
      name,
      shapes?.map(shapeOf) ?? this.backdrops.get(name),
    ]);
    this.backdrops = new Map(lots);
    const shapes = [...lots.flatMap(([, lot]) => lot), ...moment.shapes.map(shapeOf)];
    const isSettingUp = gm?.forms.some(({ verb }) => verb === "wall") && !up.length;
    const blank = isSettingUp && !shapes.some(({ kind }) => kind === "picture") ? BLANK_GRID : [];
    return { ...moment, shapes: [...blank, ...shapes], cast: moment.cast.map(memberOf) };
  }

  show(view) {
    const { moment, actor, isGm } = view;
    byId("starting").hidden = true;
    byId("playing").hidden = false;
    byId("stage").hidden = !moment.shapes.length;
    this.showTurn(view);
    this.map.show(moment, this.picture);
    this.map.dim(view.inSight);
    showOrder(byId("order"), view, (name) => this.select(name));
    this.showWho(view);
    redraw(
      byId("gauges"),
      [actor?.gauges, actor?.effects, actor?.state],
      (parent) => actor && showGauges(parent, actor),
    );
    redraw(byId("sheet"), actor?.sheet, (parent) => actor && showSheet(parent, actor));
    showEditing(byId("editing"), view, (line) => this.acting.declare(line));
    this.acting.show();
    this.walls.show();
    if (isGm) this.running ??= new Running(this);
    this.running?.show(view);
  }

  showTurn({ gm, up, actors, reacting, moment, title }) {
    const isYours = !gm && up.some((name) => actors.includes(name));
    const words = isYours ? (reacting ? "Your reaction" : "Your turn") : moment.status;
    if (isYours && byId("turn").textContent !== words && byId("turn").textContent) {
      this.openTab("acting");
      if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
    }
    Object.assign(byId("turn"), { textContent: words, className: isYours ? "yours" : "" });
    document.title = `${isYours ? `▶ ${words} · ` : ""}${title} · turnlog`;
  }

  showWho({ gm, actor, actors }) {
    redraw(byId("who"), [actor?.name, gm ? null : actors], (parent) => {
      if (gm && actor) add(parent, "h2", "", actor.name);
      for (const name of !gm && actors.length > 1 ? actors : [])
        pressed(
          button(parent, name, () => this.select(name)),
          name === actor?.name,
        );
    });
  }
}

function showTrouble(error) {
  if (error && !error.status && !/fetch|network|load failed/i.test(error.message)) console.error(error);
  byId("trouble").hidden = !error;
  byId("trouble").textContent = error?.status ? error.message : "The table cannot be reached. Still trying…";
  if (error?.status === 401) for (const id of ["playing", "starting", "turn", "next"]) byId(id).hidden = true;
}

// A browser that is too old is left with the page's first words, which say so.
if (window.structuredClone && [].findLast) {
  showTrouble(null);
  const table = new Table();
  table.refresh().then(() =>
    listen(
      () => table.view?.n ?? 0,
      () => table.refresh(),
      showTrouble,
    ),
  );
}
