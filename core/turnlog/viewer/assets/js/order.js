// Everyone who is here, in the order of the ruleset's panel if it has one that lists them, and its other panels.
import { add, button, pressed, redraw } from "./dom.js";
import { SIGNS } from "./panels.js";
import { drawBadge } from "./tokens.js";

const MOST_LISTED = 200;

export function showOrder(parent, { moment: { cast, panels }, actor, actors, up, gm }, select) {
  redraw(parent, [cast, panels, actor?.name, up], () => {
    const members = new Map(cast.filter((member) => member.listed).map((member) => [member.name, member]));
    const ordering = panels.find(([, rows]) => rows.filter(([text]) => members.has(text)).length > rows.length / 2);
    const [title, rows] = ordering ?? ["Who is here", []];
    const notes = new Map(rows.map(([text, note]) => [text, note]));
    add(parent, "h3", "", title);
    const list = add(parent, "ul");
    for (const name of [...new Set([...notes.keys(), ...members.keys()])].slice(0, MOST_LISTED)) {
      const member = members.get(name);
      if (!member) continue;
      const row = button(add(list, "li"), "", () => actors.includes(name) && select(name));
      pressed(row, name === actor?.name).draggable = Boolean(gm);
      row.ondragstart = (event) => event.dataTransfer.setData("text/x-actor", name);
      drawBadge(row, member, up.includes(name) ? "active" : "");
      const words = add(row, "span");
      add(words, "b", "", `${up.includes(name) ? SIGNS.active : ""}${name}`);
      add(words, "small", "", member.words);
      add(row, "small", "", notes.get(name) ?? "");
    }
    for (const [heading, lines] of panels.filter((panel) => panel !== ordering)) {
      add(parent, "h3", "", heading);
      const panel = add(parent, "ul", "panel");
      for (const [text, note, state] of lines.slice(0, MOST_LISTED))
        add(panel, "li", state, `${SIGNS[state] ?? ""}${text}${note ? ` · ${note}` : ""}`);
    }
  });
}
