// The rows that turnlog sends, by name, and the boxes round them.
export const shapeOf = ([kind, style, points, label, key, texture, size]) => ({
  kind,
  style,
  points,
  label,
  key,
  texture,
  size,
});

export function memberOf([name, initials, side, symbol, health, state, words, listed]) {
  return { name, initials, side, symbol, health, state, words, listed };
}

export function boundsOf(shapes) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { points } of shapes) {
    points.forEach((value, at) => {
      box[at % 2] = Math.min(box[at % 2], value);
      box[2 + (at % 2)] = Math.max(box[2 + (at % 2)], value);
    });
  }
  return box[0] <= box[2] ? box : null;
}

export const extent = ([left, top, right, bottom]) => Math.max(right - left, bottom - top);
export const padded = ([left, top, right, bottom], by) => [left - by, top - by, right + by, bottom + by];
export const around = (x, y, across, down = across) => [x - across, y - down, x + across, y + down];
export const overlap = (one, other) => one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];
export const holds = (box, inner) =>
  box[0] <= inner[0] && box[1] <= inner[1] && inner[2] <= box[2] && inner[3] <= box[3];

export function encloses(points, x, y) {
  let inside = false;
  for (let at = 0, last = points.length - 2; at < points.length; last = at, at += 2) {
    const [x1, y1, x2, y2] = [points[at], points[at + 1], points[last], points[last + 1]];
    if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) inside = !inside;
  }
  return inside;
}
