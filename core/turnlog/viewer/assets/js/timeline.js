// The slider's marks, and the menu of scenes, rounds and days.
import { add, byId } from "./dom.js";
import { MARKS } from "./ruling.js";

const MOST_TELLING_FIRST = ["problem", "changed", "end", "fall", "rewind", "refusal"];
const MOST_IN_THE_MENU = 300;

export const sectionTitle = (scene, chapter) => [scene, chapter].filter(Boolean).join(": ");

// Where marks would overlap, the more telling is kept.
export function showTicks(track, go) {
  const width = byId("ticks").clientWidth;
  const share = (place) => place / Math.max(track.length - 1, 1);
  const thinned = (entries, gap) => {
    const kept = [];
    for (const entry of entries) {
      if (kept.every(([place]) => Math.abs(share(place) - share(entry[0])) * width >= gap)) kept.push(entry);
    }
    return kept;
  };
  const rank = ([, mark]) => (MOST_TELLING_FIRST.indexOf(mark) + 99) % 99;
  byId("ticks").replaceChildren();
  for (const [place, mark] of thinned(
    [...track.marks].sort((one, other) => rank(one) - rank(other)),
    10,
  )) {
    const tick = Object.assign(add(byId("ticks"), "a", `mark-${mark}`, MARKS[mark]), {
      href: "#",
      title: mark,
      tabIndex: -1,
    });
    tick.style.left = `${share(place) * 100}%`;
    tick.onclick = (event) => {
      event.preventDefault();
      history.pushState(null, "", location.href);
      go(place);
    };
  }
  const bounds = track.sections.map(([place, scene], at) => [place, scene !== (track.sections[at - 1]?.[1] ?? "")]);
  byId("bounds").replaceChildren();
  for (const [place, isScene] of thinned(
    bounds.sort((one, other) => other[1] - one[1]),
    4,
  )) {
    add(byId("bounds"), "i", isScene ? "scene" : "").style.left = `${share(place) * 100}%`;
  }
}

export function fillSections(menu, { sections }, go) {
  const every = Math.ceil(sections.length / MOST_IN_THE_MENU);
  const listed = sections.filter(([, scene], at) => at % every === 0 || scene !== sections[at - 1][1]);
  if (listed[0]?.[0] !== 0) listed.unshift([0, "", "Setting up"]);
  for (const [place, scene, chapter] of listed) {
    add(menu, "option", "", sectionTitle(scene, chapter) || "Between scenes").value = place;
  }
  menu.hidden = listed.length < 2;
  menu.onchange = () => go(Number(menu.value));
}

export function selectSection(menu, place) {
  menu.selectedIndex = [...menu.options].findLastIndex((option) => Number(option.value) <= place);
}
