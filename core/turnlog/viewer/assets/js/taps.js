// What a tap on the map could mean, going only by the kinds of value that each card asks for.
import { encloses } from "./shapes.js";
import { asValue, unquoted } from "./words.js";

const USUAL = { token: ["attack", "cast"], ground: ["move", "travel"] };
const COMPASS = ["E", "SE", "S", "SW", "W", "NW", "N", "NE"];

export const isGrid = (shapes) =>
  shapes.some(({ kind, style, points }) => style === "grid" || (kind === "token" && Math.abs(points[0] % 1) === 0.5));

// On a grid, a point is in a square, which is named by its top left corner. On a plane it is the nearest whole point.
const position = ({ point, shapes }) => point.map(isGrid(shapes) ? Math.floor : Math.round).join(",");

// The ways out of the hex that a token stands in, each with the centre of the hex that it leads to.
export function headings(shapes, name) {
  const from = shapes.find(({ kind, label }) => kind === "token" && label === name)?.points;
  const hex =
    from && shapes.find(({ kind, points }) => kind === "area" && points.length === 12 && encloses(points, ...from));
  if (!hex) return [];
  const corner = (n, axis) => hex.points[(n % 6) * 2 + axis];
  const centre = [0, 1].map((axis) => (corner(0, axis) + corner(3, axis)) / 2);
  return [0, 1, 2, 3, 4, 5].map((n) => {
    const point = [0, 1].map((axis) => corner(n, axis) + corner(n + 1, axis) - centre[axis]);
    const eighths = Math.round((Math.atan2(point[1] - centre[1], point[0] - centre[0]) * 4) / Math.PI);
    return { value: COMPASS.at(eighths), point };
  });
}

// `tap.headings` are those of the actor who would go. A hex that has a label is named, and any other is headed for.
export function valueFor(field, tap) {
  const chosen = [tap.token, ...tap.places].find((name) => field.choices.includes(name));
  const label = tap.places.find((name) => /^[-\d,]+$/.test(name));
  const spot = field.takes.includes("X,Y") && position(tap);
  const gap = ({ point }) => Math.hypot(point[0] - tap.point[0], point[1] - tap.point[1]);
  const [nearest] =
    field.takes.includes("DIRECTION") && !label ? [...tap.headings].sort((a, b) => gap(a) - gap(b)) : [];
  return chosen || (field.takes.includes("HEX") && label) || spot || nearest?.value || null;
}

// The likeliest first: an attack on a foe, or else whatever rolls dice, and a move to anywhere else.
export function meanings({ cards, forms }, tap, isFoe, isWaiting) {
  const usual = tap.doorVerb ? [tap.doorVerb] : isFoe ? USUAL.token : USUAL.ground;
  const found = cards.flatMap((card) => {
    const form = forms.find(({ verb }) => verb === card.verb);
    const field = form.fields.find((each) => each.name in card.asks && valueFor(each, tap));
    if (!field || (card.group === "More" && !usual.includes(card.verb))) return [];
    const value = valueFor(field, tap);
    const listed = card.asks[field.name];
    const fits =
      (card.fits || isWaiting || card.verb === tap.doorVerb) &&
      (!listed.length || listed.some(([each]) => unquoted(each) === value));
    if (!fits && !usual.includes(card.verb)) return [];
    const rank =
      (usual.includes(card.verb) ? usual.indexOf(card.verb) : 2) +
      (fits ? 0 : 3) +
      (card.most > 1 ? 0.25 : 0) +
      (tap.token && value !== tap.token ? 4 : 0) +
      (form.rolls === isFoe ? 0 : 0.75);
    return [{ card, rank, values: { [field.name]: value === position(tap) ? value : asValue(value) } }];
  });
  return found.sort((one, other) => one.rank - other.rank);
}
