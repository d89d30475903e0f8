// How things stand: whose turn it is, the ruleset's own panels, and who is who.
import { add } from "./dom.js";
import { drawBadge } from "./tokens.js";

const MOST_ROWS = 200;
const MOST_ROWS_BEFORE_THE_CAST = 8;
export const SIGNS = { active: "▶ ", done: "✓ ", failed: "✗ " };

// Short rows, such as a turn order's, stand side by side.
const isBrief = (rows) => rows.length > 2 && rows.every(([text, note]) => text.length + note.length <= 18);

function listSome(list, rows, show) {
  for (const row of rows.slice(0, MOST_ROWS)) show(add(list, "li"), row);
  if (rows.length > MOST_ROWS) add(list, "li", "soft", `and ${rows.length - MOST_ROWS} more`);
}

export function showPanels(parent, { status, panels, cast }) {
  parent.replaceChildren();
  add(parent, "p", "status", status).id = "status";
  const members = cast.filter((member) => member.listed);
  const showPanel = ([title, rows]) => {
    add(parent, "h3", "", title);
    listSome(add(parent, "ul", isBrief(rows) ? "panel brief" : "panel"), rows, (item, [text, note, state]) => {
      item.className = state;
      add(item, "span", "what", `${SIGNS[state] ?? ""}${text}`);
      if (note) add(item, "span", "soft", ` · ${note}`);
    });
  };
  const isMany = ([, rows]) => rows.length > MOST_ROWS_BEFORE_THE_CAST;
  const isLong = ([, rows]) => rows.length > MOST_ROWS_BEFORE_THE_CAST * (isBrief(rows) ? 3 : 1);
  const first = panels.filter((panel) => !isLong(panel));
  first.sort((one, other) => isMany(one) - isMany(other)).forEach(showPanel);
  if (members.length) add(parent, "h3", "", "Who is who");
  listSome(Object.assign(add(parent, "ul", "cast"), { id: "cast" }), members, (item, member) => {
    drawBadge(item, member);
    const words = add(item, "span");
    add(words, "b", "", member.name);
    add(
      words,
      "span",
      "soft",
      ["", member.side === member.name ? "" : member.side, member.words].filter((each, at) => each || !at).join(" · "),
    );
  });
  panels.filter(isLong).forEach(showPanel);
}
