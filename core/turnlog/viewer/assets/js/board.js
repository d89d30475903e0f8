// The table's map. Over the scene it draws the fog, what has been picked, what is planned, and a token being dragged.
import { drawn } from "./dom.js";
import { MapView } from "./map.js";
import { boundsOf, encloses, shapeOf } from "./shapes.js";
import { headings, isGrid } from "./taps.js";
import { drawToken } from "./tokens.js";

export class Board extends MapView {
  // `hands` has onTap(tap), mayDrag(name) and onDrop(name, tap).
  constructor(stage, hands) {
    super(stage, "map", hands.onTap);
    this.hands = hands;
    this.fog = drawn(this.svg, "path", { class: "fog" });
    this.above.before(this.fog);
    this.svg.ondragover = (event) => event.preventDefault();
    this.svg.ondrop = (event) => {
      const name = event.dataTransfer.getData("text/x-actor");
      const { left, top } = this.svg.getBoundingClientRect();
      if (name) hands.onDrop(name, this.whatIsAt(event.clientX - left, event.clientY - top));
    };
  }

  // `inSight` has stretches of squares, as left, top and length.
  dim(inSight) {
    const [left, top, right, bottom] = boundsOf(this.moment.shapes.filter(({ kind }) => kind !== "label")) ?? [];
    const holes = inSight?.map(([x, y, length]) => `M${x} ${y}h${length}v1h${-length}Z`).join("");
    this.fog.setAttribute("d", inSight && this.whole ? `M${left} ${top}H${right}V${bottom}H${left}Z${holes}` : "");
  }

  pick(value, by) {
    this.picked = value && (headings(this.moment.shapes, by).find((way) => way.value === value) ?? { value });
    this.draw();
  }

  plan(planned) {
    this.planned = planned;
    this.draw();
  }

  // A door is a line with a name, and a tap must be close to it, or it is for the square beside.
  whatIsAt(x, y) {
    const found = super.whatIsAt(x, y);
    const isNear = ({ points }) => {
      const [x1, y1, x2, y2] = this.camera.onScreen(points);
      const along = Math.min(
        Math.max(((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / Math.hypot(x2 - x1, y2 - y1) ** 2, 0),
        1,
      );
      return Math.hypot(x1 + along * (x2 - x1) - x, y1 + along * (y2 - y1) - y) < this.camera.scale / 4;
    };
    const door = this.moment.shapes.find((shape) => shape.style.endsWith("door") && isNear(shape));
    if (!door) return found;
    return {
      point: found.point,
      places: [door.label, ...found.places],
      doorVerb: door.style === "door" ? "open" : "close",
    };
  }

  grab(x, y) {
    const { token } = super.whatIsAt(x, y);
    if (!token || !this.hands.mayDrag(token)) return null;
    const spot = this.tokens.find(({ label }) => label === token);
    const toCorner = (((spot.size ?? 1) - 1) * this.camera.scale) / 2;
    return {
      move: (toX, toY) => {
        this.draw();
        drawToken(this.above, this.members.get(token), "ghost", toX, toY, this.radiusOf(spot));
      },
      drop: (toX, toY) => {
        this.draw();
        this.hands.onDrop(token, this.whatIsAt(toX - toCorner, toY - toCorner));
      },
    };
  }

  draw() {
    super.draw();
    if (!this.whole || !this.camera.width) return;
    this.fog.setAttribute("transform", this.ground.group.getAttribute("transform"));
    if (this.planned) this.drawPlanned(this.planned);
    if (this.picked) this.drawPicked(this.picked);
  }

  drawPlanned({ shapes, marked = [] }) {
    const under = drawn(this.above, "g", { class: "plan" });
    this.above.prepend(under);
    for (const { kind, style, points } of shapes.map(shapeOf)) {
      const [tag, name] = kind === "area" ? ["polygon", "planned"] : ["polyline", `line ${style}`];
      drawn(under, tag, { class: name, points: this.camera.onScreen(points).join(" ") });
    }
    for (const spot of this.tokens.filter(({ label }) => marked.includes(label)))
      drawn(this.above, "circle", { class: "marked", cx: spot.x, cy: spot.y, r: this.radiusOf(spot) + 6 });
  }

  drawPicked({ value, point }) {
    const thing = [...this.tokens, ...this.spotsOf("mark")].find((spot) => spot.label === value);
    const spot = /^-?\d+,-?\d+$/.test(value) && value.split(",").map(Number);
    const square =
      spot && isGrid(this.moment.shapes) && [0, 0, 1, 0, 1, 1, 0, 1].map((step, at) => spot[at % 2] + step);
    const isIt = (area) => (point ? encloses(area.points, ...point) : area.label === value);
    const corners = this.ground.areas.find(isIt)?.points ?? square;
    const ring = (cx, cy, r = this.radius) => drawn(this.above, "circle", { class: "picked", cx, cy, r: r + 6 });
    if (thing) ring(thing.x, thing.y, this.radiusOf(thing));
    else if (corners)
      drawn(this.above, "polygon", { class: "picked", points: this.camera.onScreen(corners).join(" ") });
    else if (spot || point) ring(...this.camera.onScreen(spot || point));
  }
}
