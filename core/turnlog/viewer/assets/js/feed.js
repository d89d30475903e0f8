// The story so far, a turn at a time with the latest last. Each entry opens to its arithmetic and its rules.
import { ask } from "./api.js";
import { add, button, byId, folded, redraw } from "./dom.js";
import { showGrounds, showSentences } from "./ruling.js";

const PAGE = 30;
const NEAR_THE_END = 80;

const isAmendment = (record) => record.marks.includes("rewind");
const toldOf = (record) =>
  record.story
    .filter(([, style]) => style !== "turn")
    .map(([text]) => text)
    .join(" ");

export class Feed {
  records = [];

  constructor(table, onDispute) {
    Object.assign(this, { table, onDispute, element: byId("story") });
  }

  // A rewind changes how earlier records read, and a full page may have a gap before it, so both start afresh.
  async catchUp(afresh) {
    const { as } = this.table.choices;
    const last = afresh ? 0 : (this.records.at(-1)?.n ?? 0);
    let news = await ask("feed", { as, after: last });
    const amendment = !afresh && news.findLast(isAmendment);
    if (amendment) news = await ask("feed", { as });
    const { scrollHeight, scrollTop, clientHeight } = this.element;
    const isFollowing = scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
    if (afresh || amendment || news.length === PAGE) this.restart(news);
    else this.extend(news);
    if (amendment && !this.table.view.gm) this.amendment = amendment;
    if (isFollowing || amendment) this.toTheEnd();
    const latest = this.records.findLast(
      (record) => !record.isSetup && !record.undoneBy && !record.stopped && toldOf(record),
    );
    redraw(byId("latest"), latest?.n, (parent) => latest && this.tell(parent, latest));
    this.showNotices();
  }

  toTheEnd() {
    this.element.scrollTop = this.element.scrollHeight;
  }

  restart(records, hasEarlier = records.length === PAGE) {
    Object.assign(this, { records: [], setup: null });
    this.element.replaceChildren();
    if (hasEarlier) {
      button(this.element, "Earlier", async () => {
        const earlier = await ask("feed", { as: this.table.choices.as, before: this.records[0].n });
        this.restart([...earlier, ...this.records], earlier.length === PAGE);
      });
    }
    this.extend(records);
  }

  extend(records) {
    for (const record of records) {
      if (!record.isSetup) this.setup = null;
      else this.setup ??= Object.assign(folded(this.element, "The GM arranges things."), { className: "setup" });
      if (toldOf(record)) this.addEntry(this.setup ?? this.element, record);
      const turn = !record.undoneBy && record.story.findLast(([, style]) => style === "turn");
      if (turn) add(this.element, "h3", "", turn[0]);
    }
    this.records.push(...records);
  }

  // A queue that stopped is told of until its actor does something else, so a player who was away still learns of it.
  showNotices() {
    const { seat, isGm, actors } = this.table.view;
    const latest = new Map(this.records.filter((record) => !record.undoneBy).map((record) => [record.actor, record]));
    const isMine = (record) => (isGm ? record.by === seat : actors.includes(record.actor));
    const stopped = [...latest.values()].filter((record) => record.stopped && isMine(record));
    redraw(byId("notices"), [stopped.map(({ n }) => n), this.amendment?.n], (parent) => {
      for (const record of stopped) add(parent, "p", "notice warn", record.stopped);
      if (!this.amendment) return;
      const notice = add(parent, "p", "notice warn");
      const taken = this.records.find(({ undoneBy, isSetup }) => undoneBy === this.amendment.n && !isSetup);
      const why = this.amendment.note && `: “${this.amendment.note}”`;
      const what = taken && toldOf(taken) ? ` What was undone begins: ${taken.story[0][0]}` : "";
      add(notice, "span", "", `The GM has amended the game${why}.${what}`);
      button(notice, "Seen", () => {
        this.amendment = null;
        this.showNotices();
      });
    });
  }

  tell(parent, record) {
    for (const [sides, face] of record.dice) add(parent, "span", `die d${sides}`, face).title = `d${sides}`;
    parent.append(toldOf(record), record.note && ` “${record.note}”`);
  }

  addEntry(parent, record) {
    const details = add(parent, "details", record.undoneBy ? "undone" : "");
    this.tell(add(add(details, "summary"), "span", record.marks.includes("refusal") ? "refusal" : ""), record);
    const posted = new Date(record.posted);
    const dateStyle = posted.toDateString() === new Date().toDateString() ? undefined : "medium";
    const time = record.posted && posted.toLocaleString([], { dateStyle, timeStyle: "short" });
    add(details, "p", "soft", [`Record ${record.n}`, record.by, time].filter(Boolean).join(", "));
    if (record.undoneBy) add(details, "p", "warn", `Undone by record ${record.undoneBy}`);
    showSentences(details, record.told);
    const mayDispute = this.table.view.gm && !record.undoneBy && !isAmendment(record);
    if (mayDispute) button(add(details, "div", "buttons"), "What if…", () => this.onDispute(record));
    showGrounds(details, record);
  }
}
