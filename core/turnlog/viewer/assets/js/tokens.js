// A token says who it is by itself: initials, its side's shape and colour, a gauge if hurt, a wedge if hindered.
import { drawn } from "./dom.js";
import SYMBOLS from "./symbols.json" with { type: "json" };

const MOST_NUDGED = 160;

export function drawToken(parent, member, style, x, y, radius) {
  const classes = `piece side${member.symbol % 6} ${style} ${member.state}`;
  const group = drawn(parent, "g", { class: classes, transform: `translate(${x} ${y})` });
  if (member.name) drawn(group, "title", {}, [member.name, member.words].filter(Boolean).join(": "));
  if (style === "active") drawn(group, "circle", { class: "ring", r: radius + 4 });
  const d = SYMBOLS.sides[member.symbol % SYMBOLS.sides.length];
  drawn(group, "path", { class: "token", d, transform: `scale(${radius})` });
  if (radius < 10) return;
  const fit = member.initials.length > 2 ? { textLength: radius * 1.75, lengthAdjust: "spacingAndGlyphs" } : {};
  drawn(group, "text", { class: "initials", y: 4, ...fit }, member.initials);
  const near = radius - 1;
  if (style === "out" || member.state === "out" || member.state === "down") {
    drawn(group, "path", { class: "strike", d: `M${-near} ${near}l5 -5M${near} ${-near}l-5 5` });
  } else if (member.health < 1) {
    const gauge = { x: -near, y: near - 2, height: 4 };
    drawn(group, "rect", { class: "gauge", ...gauge, width: 2 * near });
    drawn(group, "rect", { class: "left", ...gauge, width: 2 * near * member.health });
  }
  if (member.state === "hindered")
    drawn(group, "path", { class: "hindrance", d: `M${near - 1} ${-near - 4}l5 9h-10Z` });
}

// Tokens are larger than their spaces when the map is small, so those that would overlap are pushed apart.
export function nudgeApart(spots, radius) {
  const room = 2 * radius + 2;
  for (let round = 0, moved = spots.length <= MOST_NUDGED; moved && round < 120; round++) {
    moved = false;
    spots.forEach((one, place) => {
      for (const other of spots.slice(place + 1)) {
        const [across, down] = [other.x - one.x, other.y - one.y];
        const short = room - Math.max(Math.abs(across), Math.abs(down));
        if (short < 0.6) continue;
        const angle = across || down ? Math.atan2(down, across) : place * 2.4;
        const [right, lower] = [Math.cos(angle), Math.sin(angle)].map((part) => part * (short / 2 + 0.2));
        Object.assign(one, { x: one.x - right, y: one.y - lower });
        Object.assign(other, { x: other.x + right, y: other.y + lower });
        moved = true;
      }
    });
  }
}

export function drawBadge(parent, member, style = "") {
  const svg = drawn(parent, "svg", {
    class: "map",
    width: 26,
    height: 26,
    viewBox: "-13 -13 26 26",
    "aria-hidden": true,
  });
  drawToken(svg, { ...member, name: "" }, style, 0, 0, 12);
}
