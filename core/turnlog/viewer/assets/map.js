// Draws shapes. A shape is [kind, style, [x, y, ...], label], and a token also has its side's number and a note.
const SIDE_SHAPES = [
  "M1 0A1 1 0 1 0 -1 0A1 1 0 1 0 1 0Z", "M0 -1.2L1.2 0L0 1.2L-1.2 0Z", "M-.9 -.9H.9V.9H-.9Z",
  "M0 -1.15L1.1 .85H-1.1Z", "M0 1.15L1.1 -.85H-1.1Z", "M-.55 -1H.55L1.1 0L.55 1H-.55L-1.1 0Z", "M0 -1.1L1.1 -.3L.7 1H-.7L-1.1 -.3Z",
];
const MARK_SHAPES = {
  dot: "M3.5 0A3.5 3.5 0 1 0 -3.5 0A3.5 3.5 0 1 0 3.5 0Z", cross: "M-6 -6L6 6M-6 6L6 -6", cover: "M-14 -14H14V14H-14Z",
  flag: "M0 6V-11L10 -7L0 -3", star: "M0 -8L2.2 -2.6L8 -2.4L3.5 1.2L5 7L0 3.7L-5 7L-3.5 1.2L-8 -2.4L-2.2 -2.6Z",
};
const ARROWED = new Set(["path", "believed", "hit", "miss"]);
const OF_THE_ACTION = new Set([...ARROWED, "blocked"]);
const MOST_AREA_LABELS = 700;

function drawn(parent, tag, attributes, text) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (text !== undefined) node.textContent = text;
  return parent.appendChild(node);
}

function drawToken(parent, side, style, x, y, radius) {
  const group = drawn(parent, "g", { transform: `translate(${x} ${y})`, style: `--side: var(--side${side % 6})` });
  if (style === "active") drawn(group, "circle", { class: "ring", r: radius + 4.5 });
  const d = SIDE_SHAPES[side % SIDE_SHAPES.length];
  drawn(group, "path", { class: `token ${style}`, d, transform: `scale(${radius})`, "vector-effect": "non-scaling-stroke" });
  const r = radius * 0.55;
  if (style === "out") drawn(group, "path", { class: "strike", d: `M${-r} ${-r}L${r} ${r}M${-r} ${r}L${r} ${-r}` });
}

function boundsOf(shapes) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [, , points] of shapes) {
    for (let at = 0; at < points.length; at += 2) {
      box.left = Math.min(box.left, points[at]); box.right = Math.max(box.right, points[at]);
      box.top = Math.min(box.top, points[at + 1]); box.bottom = Math.max(box.bottom, points[at + 1]);
    }
  }
  return box.left <= box.right ? box : null;
}

const extent = (box) => Math.max(box.right - box.left, box.bottom - box.top);

class MapView {
  constructor(svg, shapes) {
    this.svg = svg;
    this.ground = drawn(svg, "g", {});
    this.above = drawn(svg, "g", {});
    this.present = [];
    this.whole = boundsOf(shapes);
    this.boxes = new Map(shapes.filter((shape) => shape[0] === "area").map((shape) => [shape, boundsOf([shape])]));
    // A small skirmish on a large map opens on the skirmish.
    const action = boundsOf(shapes.filter(([kind, style]) => kind === "token" || (kind === "line" && OF_THE_ACTION.has(style))));
    const margin = action ? Math.max(extent(action) * 0.2, 3) : 0;
    this.near = action && { left: action.left - margin, right: action.right + margin, top: action.top - margin, bottom: action.bottom + margin };
    this.framed = this.near && extent(this.whole) > 2.5 * extent(this.near) ? this.near : this.whole;
    this.reset();
    this.listen();
  }

  reset() { this.zoom = 1; this.pan = [0, 0]; }

  refit() {
    const untouched = this.zoom === 1 && !this.pan[0] && !this.pan[1];
    if (untouched && this.near) this.framed = this.framed === this.whole ? this.near : this.whole;
    this.reset();
    this.draw();
  }

  zoomBy(factor) {
    this.zoom *= factor;
    this.pan = this.pan.map((offset) => offset * factor);
    this.draw();
  }

  listen() {
    let from = null;
    this.svg.onpointerdown = (event) => { from = [event.clientX - this.pan[0], event.clientY - this.pan[1]]; this.svg.setPointerCapture(event.pointerId); };
    this.svg.onpointerup = this.svg.onpointercancel = () => { from = null; };
    this.svg.onpointermove = (event) => { if (from) { this.pan = [event.clientX - from[0], event.clientY - from[1]]; this.draw(); } };
    new ResizeObserver(() => this.draw()).observe(this.svg.parentNode);
  }

  show(shapes) {
    const isGround = ([kind, style]) => kind === "area" || (kind === "line" && !OF_THE_ACTION.has(style));
    const ground = shapes.filter(isGround);
    if (!this.groundShapes || ground.length !== this.groundShapes.length || ground.some((shape, at) => shape !== this.groundShapes[at])) {
      this.groundShapes = ground;
      this.drawGround(ground);
    }
    this.present = shapes;
    this.draw();
  }

  // One path for each run of a style, in the scene's own units, so that a large map is cheap to keep and to move.
  drawGround(shapes) {
    const paths = [];
    const size = (area) => Math.round(100 * extent(this.boxes.get(area) ?? this.whole));
    const areas = shapes.filter(([kind]) => kind === "area").sort((a, b) => size(b) - size(a) || (a[1] === "highlight") - (b[1] === "highlight") || a[1].localeCompare(b[1]));
    const lines = shapes.filter(([kind]) => kind === "line").sort((a, b) => (b[1] === "grid") - (a[1] === "grid"));
    for (const [kind, style, points] of [...areas, ...lines]) {
      const name = `${kind} ${style}`;
      if (paths.at(-1)?.name !== name) paths.push({ name, d: "" });
      paths.at(-1).d += points.length ? `M${points.join(" ")}${kind === "area" ? "Z" : ""}` : "";
    }
    this.ground.replaceChildren();
    for (const { name, d } of paths) drawn(this.ground, "path", { class: name, d });
  }

  draw() {
    if (!this.framed) return;
    const { clientWidth: width, clientHeight: height } = this.svg.parentNode, box = this.framed;
    const fit = Math.min((width - Math.min(150, width * 0.22)) / (box.right - box.left), (height - 80) / (box.bottom - box.top));
    const scale = Math.max(Math.min(fit, 160), 1e-9) * this.zoom;
    const shiftX = width / 2 + this.pan[0] - scale * (box.left + box.right) / 2;
    const shiftY = height / 2 + this.pan[1] - scale * (box.top + box.bottom) / 2;
    this.ground.setAttribute("transform", `translate(${shiftX} ${shiftY}) scale(${scale})`);
    this.above.replaceChildren();
    Object.assign(this, { width, height, scale, taken: [], labels: [] });
    this.onScreen = (points) => points.map((value, at) => value * scale + (at % 2 ? shiftY : shiftX));
    const of = (wanted) => this.present.filter(([kind]) => kind === wanted);
    this.drawAreaLabels(of("area"));
    for (const shape of of("mark")) if (shape[1] === "cover") this.drawMark(shape);
    for (const shape of of("line")) this.drawLine(shape);
    for (const shape of of("label")) this.drawLabel(shape);
    for (const shape of of("mark")) if (shape[1] !== "cover") this.drawMark(shape);
    this.drawTokens(of("token"));
    this.labels.sort((first, second) => first.rank - second.rank).forEach((label) => this.place(label));
  }

  visible(x, y) { return x > -60 && y > -60 && x < this.width + 60 && y < this.height + 60; }

  drawAreaLabels(areas) {
    let left = MOST_AREA_LABELS;
    for (const shape of areas) {
      const box = this.boxes.get(shape), label = shape[3];
      if (!label || !box || (box.right - box.left) * this.scale < label.length * 5.2 + 4) continue;
      const [x, y] = this.onScreen([(box.left + box.right) / 2, box.top]);
      if (this.visible(x, y) && left-- > 0) drawn(this.above, "text", { class: "faint", x, y: y + 12 }, label);
    }
  }

  drawLine([, style, scenePoints, label]) {
    if ((!label && !OF_THE_ACTION.has(style)) || scenePoints.length < 4) return;
    const points = this.onScreen(scenePoints), [fromX, fromY, toX, toY] = points.slice(-4);
    const length = Math.hypot(toX - fromX, toY - fromY);
    if (ARROWED.has(style) && length > 14) {
      const back = Math.min(12, length / 3), x = toX - (toX - fromX) * back / length, y = toY - (toY - fromY) * back / length;
      const turn = Math.atan2(toY - fromY, toX - fromX) * 180 / Math.PI;
      points.splice(-2, 2, x - (toX - fromX) * 5 / length, y - (toY - fromY) * 5 / length);
      drawn(this.above, "path", { class: `arrow ${style}`, d: "M0 0L-10 -5V5Z", transform: `translate(${x} ${y}) rotate(${turn})` });
    }
    if (OF_THE_ACTION.has(style)) drawn(this.above, "polyline", { class: `line ${style}`, points: points.join(" ") });
    const pieces = Math.min(length / 7, 120);
    for (let piece = 1; piece < pieces; piece++) {
      const x = fromX + (toX - fromX) * piece / pieces, y = fromY + (toY - fromY) * piece / pieces;
      this.taken.push([x - 3.5, y - 3.5, x + 3.5, y + 3.5]);
    }
    if (label && length > 24) this.labels.push({ x: (fromX + toX) / 2, y: (fromY + toY) / 2, gap: 3, rows: [[label, "note"]], rank: 2 });
  }

  drawLabel([, style, at, text]) {
    const [x, y] = this.onScreen(at), half = text.length * 3.2;
    const box = [x - half, y - 6, x + half, y + 6];
    if (!this.visible(x, y) || (style === "faint" && this.overlap(box))) return;
    drawn(this.above, "text", { class: style, x, y: y + 4 }, text);
    this.taken.push(box);
  }

  drawMark([, style, at, label]) {
    const [x, y] = this.onScreen(at), gap = style === "cover" ? 15 : 8;
    if (!this.visible(x, y)) return;
    drawn(this.above, "path", { class: `mark ${style}`, d: MARK_SHAPES[style] ?? MARK_SHAPES.dot, transform: `translate(${x} ${y})` });
    this.taken.push([x - gap, y - gap, x + gap, y + gap]);
    if (label) this.labels.push({ x, y, gap, rows: [[label, ""]], rank: 1 });
  }

  drawTokens(tokens) {
    const spots = new Map(), radius = this.scale > 12 && this.scale < 24 ? Math.max(this.scale * 0.4, 6) : 9;
    for (const token of tokens) spots.set(`${token[2]}`, [...(spots.get(`${token[2]}`) ?? []), token]);
    for (const together of spots.values()) {
      together.sort((first, second) => (first[3] < second[3] ? -1 : 1)).forEach(([, style, at, name, side, note], place) => {
        const spread = together.length > 1 ? radius * (0.75 + together.length * 0.25) : 0;
        const angle = Math.PI + 2 * Math.PI * place / together.length, [centreX, centreY] = this.onScreen(at);
        const x = centreX + spread * Math.cos(angle), y = centreY + spread * Math.sin(angle);
        if (!this.visible(x, y)) return;
        drawToken(this.above, side, style, x, y, radius);
        this.taken.push([x - radius, y - radius, x + radius, y + radius]);
        const rows = [[name, "name"], ...(note && tokens.length < 40 ? [[note, "note"]] : [])];
        if (tokens.length < 150) this.labels.push({ x, y, gap: radius + (style === "active" ? 6 : 2), rows, rank: 0 });
      });
    }
  }

  overlap([left, top, right, bottom]) {
    const shared = (box) => Math.max(Math.min(right, box[2]) - Math.max(left, box[0]), 0) * Math.max(Math.min(bottom, box[3]) - Math.max(top, box[1]), 0);
    const outside = (right - left) * (bottom - top) - shared([0, 0, this.width, this.height]);
    return this.taken.reduce((sum, box) => sum + shared(box), outside > 0.01 ? outside : 0);
  }

  // Tries each side of the spot, and takes the one where the label covers least. In a crowd, a note gives way.
  place({ x, y, gap, rows, rank }) {
    const clipped = rows.map(([text, style]) => [text.length > 34 ? `${text.slice(0, 33)}…` : text, style]);
    const wide = Math.max(...clipped.map(([text, style]) => text.length * (style === "note" ? 5.9 : 7.6))) / 2, tall = rows.length * 6.5 + 1;
    const across = gap + wide + 2, down = gap + tall;
    const offsets = [[0, down], [0, -down], [across, 0], [-across, 0], [wide - gap, down], [gap - wide, down], [wide - gap, -down], [gap - wide, -down],
      [across, down], [-across, down], [across, -down], [-across, -down]];
    const boxes = offsets.map(([dx, dy]) => [x + dx - wide, y + dy - tall, x + dx + wide, y + dy + tall]);
    const costs = boxes.map((box) => this.overlap(box)), least = Math.min(...costs), box = boxes[costs.indexOf(least)];
    if (least > wide * tall * 0.3 && rows.length > 1) return this.place({ x, y, gap, rows: rows.slice(0, 1), rank });
    if (least > wide * tall && rank > 0) return;
    this.taken.push(box);
    clipped.forEach(([text, style], row) => drawn(this.above, "text", { class: style, x: box[0] + wide, y: box[1] + 11 + row * 13 }, text));
  }
}
