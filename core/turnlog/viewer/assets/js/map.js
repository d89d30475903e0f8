// A moment's map, with its key. Whatever keeps its size on the screen is drawn afresh at every move.
import { Camera } from "./camera.js";
import { add, button, drawn } from "./dom.js";
import { listenForGestures } from "./gestures.js";
import { Ground, isAction } from "./ground.js";
import { showKey } from "./key.js";
import { Labels } from "./labels.js";
import { isRuler, placeRulers } from "./rulers.js";
import { around, boundsOf, encloses, overlap } from "./shapes.js";
import SYMBOLS from "./symbols.json" with { type: "json" };
import { drawToken, nudgeApart } from "./tokens.js";

const MOST_LABELS_OF_A_KIND = 300;
const MOST_FULL_TOKENS = 160;
const MOST_NAMED_TOKENS = 12;

const isCross = ({ style }) => style === "cross";

export class MapView {
  // `onTap` is given the point in the scene, and the names of the token, the mark and the areas that are there.
  constructor(stage, id, onTap = () => {}) {
    this.canvas = add(stage, "div", "canvas");
    const help = "The map. Shift and the arrows move it, and + and - zoom.";
    this.svg = drawn(this.canvas, "svg", { id, class: "map", role: "img", tabindex: 0, "aria-label": help });
    this.ground = new Ground(this.svg);
    this.above = drawn(this.svg, "g", {});
    this.camera = new Camera();
    const bar = add(stage, "div", "map-bar");
    this.key = add(bar, "ul", "key");
    this.key.setAttribute("aria-label", "Key");
    button(bar, "+", () => this.zoom(1.5), "Zoom in").id = `${id}-in`;
    button(bar, "−", () => this.zoom(1 / 1.5), "Zoom out").id = `${id}-out`;
    button(bar, "Fit", () => this.fit(), "Switch between the action and the whole map").id = `${id}-fit`;
    listenForGestures(
      this.svg,
      this.camera,
      () => this.draw(),
      (x, y) => onTap(this.whatIsAt(x, y)),
      (x, y) => this.grab(x, y),
    );
    new ResizeObserver(() => this.reframe(!this.camera.movedByHand)).observe(this.canvas);
  }

  grab() {
    return null;
  }

  radiusOf({ size }) {
    return size > 1 ? Math.max(this.radius, size * this.camera.scale * 0.42) : this.radius;
  }

  show(moment, picture = null) {
    const isNewScene = moment.scene !== this.moment?.scene;
    Object.assign(this, {
      moment,
      whole: boundsOf(moment.shapes),
      members: new Map(moment.cast.map((each) => [each.name, each])),
    });
    this.ground.show(moment.shapes, picture);
    showKey(this.key, moment.shapes, this.members);
    this.reframe(isNewScene);
  }

  reframe(afresh) {
    Object.assign(this.camera, { width: this.canvas.clientWidth, height: this.canvas.clientHeight });
    if (this.whole) this.camera.follow(this.moment.focus, this.whole, afresh || !this.camera.scale);
    this.draw();
  }

  zoom(factor) {
    this.camera.zoom(factor);
    this.draw();
  }

  fit() {
    if (this.camera.movedByHand || !this.whole) return this.reframe(true);
    this.camera.frame(this.whole);
    this.camera.movedByHand = true;
    this.draw();
  }

  whatIsAt(x, y) {
    const point = this.camera.inScene(x, y);
    const near = (spots) => spots.find((spot) => Math.hypot(spot.x - x, spot.y - y) <= this.radiusOf(spot) + 3)?.label;
    const areas = this.ground.areas.filter((area) => area.label && encloses(area.points, ...point));
    const places = [near(this.spotsOf("mark")), ...areas.map((area) => area.label).reverse()].filter(Boolean);
    return { point, token: near(this.tokens), places };
  }

  spotsOf(kind) {
    const reach = [-40, -40, this.camera.width + 40, this.camera.height + 40];
    const placed = (shape) => {
      const [x, y] = this.camera.onScreen(shape.points);
      return { ...shape, x, y, trueX: x, trueY: y };
    };
    return this.moment.shapes
      .filter((shape) => shape.kind === kind)
      .map(placed)
      .filter(({ x, y }) => overlap(reach, around(x, y, 1)));
  }

  draw() {
    this.above.replaceChildren();
    this.tokens = [];
    if (!this.whole || !this.camera.width) return;
    this.ground.moveTo(this.camera);
    const [below, pieces, words] = [0, 1, 2].map(() => drawn(this.above, "g", {}));
    const labels = new Labels(words, this.camera.width, this.camera.height);
    const marks = this.spotsOf("mark");
    this.placeTokens(labels);
    for (const mark of marks) this.drawMark(isCross(mark) ? words : below, mark, labels);
    const lines = this.moment.shapes.filter((shape) => shape.kind === "line" && shape.points.length >= 4);
    for (const line of lines.filter(isAction)) this.drawAction(below, line, labels);
    for (const token of this.tokens) {
      const d = `M${token.trueX} ${token.trueY}L${token.x} ${token.y}`;
      if (Math.hypot(token.x - token.trueX, token.y - token.trueY) > this.radius)
        drawn(below, "path", { class: "line tether", d });
      drawToken(pieces, this.members.get(token.label), token.style, token.x, token.y, this.radiusOf(token));
    }
    this.placeWords(labels, marks, lines);
  }

  placeTokens(labels) {
    this.tokens = this.spotsOf("token");
    const full = Math.min(Math.max(this.camera.scale * 0.42, 11), 15);
    this.radius = this.tokens.length > MOST_FULL_TOKENS ? 5 : full;
    nudgeApart(this.tokens, this.radius);
    for (const token of this.tokens)
      token.box = around(token.x, token.y, this.radiusOf(token) + (token.style === "active" ? 5 : 3));
    labels.tokens = this.tokens.map((token) => token.box);
  }

  drawMark(parent, { style, x, y }, labels) {
    const d = SYMBOLS.marks[style] ?? SYMBOLS.marks.dot;
    const transform = `translate(${x} ${y})`;
    if (style === "cross") drawn(parent, "path", { class: "halo", d, transform });
    drawn(parent, "path", { class: `mark ${style}`, d, transform });
    labels.taken.push(around(x, y, style === "cover" ? 14 : 6));
  }

  drawAction(parent, { style, points: inScene }, labels) {
    const points = this.camera.onScreen(inScene);
    const [fromX, fromY, toX, toY] = points.slice(-4);
    const length = Math.hypot(toX - fromX, toY - fromY);
    const along = (back) => [toX - ((toX - fromX) * back) / length, toY - ((toY - fromY) * back) / length];
    if (style !== "blocked" && length > this.radius + 6) {
      const turn = (Math.atan2(toY - fromY, toX - fromX) * 180) / Math.PI;
      const transform = `translate(${along(this.radius + 1).join(" ")}) rotate(${turn})`;
      drawn(parent, "path", { class: `arrow ${style}`, d: "M0 0L-11 -6V6Z", transform });
      points.splice(-2, 2, ...along(this.radius + 6));
    }
    drawn(parent, "polyline", { class: `line ${style}`, points: points.join(" ") });
    for (let back = 0; back < length; back += Math.max(length / 60, 8)) labels.strokes.push(around(...along(back), 3));
  }

  // The most telling first: what just happened, who is who, places, and then coordinates and the like.
  placeWords(labels, marks, lines) {
    const few = (shapes) => shapes.filter((shape) => shape.label).slice(0, MOST_LABELS_OF_A_KIND);
    const labelLine = ({ points, label }) => {
      const [fromX, fromY, toX, toY] = this.camera.onScreen(points.slice(-4));
      const at = (share) => [fromX + (toX - fromX) * share, fromY + (toY - fromY) * share];
      const gaps = label.length > 8 ? [5, 18, 32] : [5];
      labels.placeNear([[label, "note"]], [0.5, 0.3, 0.7].map(at), gaps);
    };
    const written = few(this.spotsOf("label").filter((label) => !isRuler(label)));
    const write = ({ label, style, x, y }) => labels.place([[label, style]], x, y);
    written.filter(({ style }) => style !== "faint").forEach(write);
    for (const { label, x, y } of few(marks.filter(isCross))) labels.placeNear([[label, "bad"]], [[x, y]], [7, 18, 32]);
    few(lines.filter(isAction)).forEach(labelLine);
    placeRulers(labels, this.moment.shapes, this.camera);
    for (const { label, key, style, x, y, box } of this.tokens) {
      if (this.tokens.length > MOST_NAMED_TOKENS && style !== "active") continue;
      const note = key && this.tokens.length <= MOST_NAMED_TOKENS / 2 ? [[key, "note"]] : [];
      labels.place([[label, "name"], ...note], x, y, box[2] - x, box);
    }
    for (const mark of few(marks.filter((each) => !isCross(each)))) this.labelMark(labels, mark);
    if (this.camera.scale > 30 || lines.length < 60) few(lines.filter((line) => !isAction(line))).forEach(labelLine);
    written.filter(({ style }) => style === "faint").forEach(write);
    const inView = this.camera.inView();
    for (const { box, label } of few(this.ground.areas.filter((area) => overlap(inView, area.box)))) {
      const [left, top, right] = this.camera.onScreen(box);
      if (right - left > label.length * 6.5 + 6) labels.place([[label, "faint"]], (left + right) / 2, top + 10);
    }
  }

  // Among small areas such as hexes, a name is shown only once it fits near enough to be taken for its own.
  labelMark(labels, { label, style, x, y }) {
    const tiled = this.ground.areas.length > 30;
    const room = tiled ? Math.floor((this.camera.scale * 1.5) / 6.5) : Infinity;
    if (room < Math.min(label.length, 12)) return;
    const text = label.length > room ? `${label.slice(0, room - 1)}…` : label;
    labels.place([[text, tiled ? "note" : "plain"]], x, y, style === "cover" ? 15 : 7);
  }
}
