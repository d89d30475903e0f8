// The list of records: those round the current one, or those that a search finds.
import { add, byId } from "./dom.js";
import { badges, link } from "./ruling.js";
import { sectionTitle } from "./timeline.js";

const EITHER_SIDE = 40;
const MOST_FOUND = 200;

export class RecordList {
  found = null;

  constructor(track) {
    this.track = track;
  }

  search(text) {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (place) => {
      const { n, line, marks, told, scene, chapter } = this.track.step(place);
      const all = [`#${n}`, line, ...marks, scene, chapter, ...told.flatMap(([said, , cite]) => [said, cite])]
        .join(" ")
        .toLowerCase();
      // Knight1 is not Knight10.
      const holds = (word) =>
        all
          .split(word)
          .slice(1)
          .some((after) => !(/\d$/.test(word) && /^\d/.test(after)));
      return words.every(holds);
    };
    this.found = words.length ? [...Array(this.track.length).keys()].filter(matches) : null;
    const count = this.found?.length;
    byId("found").textContent = this.found
      ? `${count} found${count > MOST_FOUND ? `; the first ${MOST_FOUND} are listed` : ""}`
      : "";
  }

  show(current) {
    const list = byId("list");
    const first = Math.max(current - EITHER_SIDE, 0);
    const nearby = Array.from({ length: Math.min(2 * EITHER_SIDE, this.track.length - first) }, (_, at) => first + at);
    const hadFocus = list.contains(document.activeElement);
    let [section, chosen] = ["", null];
    list.replaceChildren();
    for (const place of this.found?.slice(0, MOST_FOUND) ?? nearby) {
      const step = this.track.step(place);
      const item = add(list, "li");
      if (sectionTitle(step.scene, step.chapter) !== section) {
        section = sectionTitle(step.scene, step.chapter);
        add(item, "h3", "", section || "Between scenes");
      }
      const row = link(item, step, "", step.marks.includes("undone") ? "undone" : "");
      add(row, "span", "number", step.n);
      const words = add(row, "span");
      badges(words, step.marks);
      add(words, "span", "line", step.line);
      if (place === current) chosen = row;
    }
    if (!chosen) return;
    chosen.setAttribute("aria-current", "step");
    list.scrollTop = chosen.offsetTop - list.clientHeight / 2 + 12;
    if (hadFocus) chosen.focus({ preventScroll: true });
  }
}
