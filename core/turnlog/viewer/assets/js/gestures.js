// Dragging, pinching, the wheel and the keyboard, for a map.
const SLOP = 8;
const KEY_STEPS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const KEY_ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

// `grab` may give something to drag in place of the map, with move(x, y) and drop(x, y).
export function listenForGestures(element, camera, redraw, tap, grab) {
  const fingers = new Map();
  let held = null;
  let travelled = 0;
  const within = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const grip = () => {
    const [first, second = first] = fingers.values();
    const span = Math.hypot(first[0] - second[0], first[1] - second[1]);
    return { x: (first[0] + second[0]) / 2, y: (first[1] + second[1]) / 2, span };
  };
  element.onpointerdown = (event) => {
    travelled = fingers.size ? Infinity : 0;
    held = fingers.size ? null : grab(...within(event));
    fingers.set(event.pointerId, within(event));
    if (event.isTrusted) element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = grip();
    fingers.set(event.pointerId, within(event));
    const after = grip();
    travelled += Math.hypot(after.x - before.x, after.y - before.y);
    if (travelled < SLOP) return;
    if (held) return held.move(after.x, after.y);
    camera.pan(after.x - before.x, after.y - before.y);
    if (before.span && after.span) camera.zoom(after.span / before.span, after.x, after.y);
    redraw();
  };
  element.onpointerup = (event) => {
    if (!fingers.delete(event.pointerId)) return;
    if (travelled < SLOP) tap(...within(event));
    else held?.drop(...within(event));
  };
  element.onpointercancel = (event) => fingers.delete(event.pointerId);
  element.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, ...within(event));
    redraw();
  };
  // Plain left and right step through the records, wherever the focus is.
  element.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.shiftKey && KEY_STEPS[event.key]) camera.pan(...KEY_STEPS[event.key]);
    else if (KEY_ZOOMS[event.key]) camera.zoom(KEY_ZOOMS[event.key]);
    else return;
    event.preventDefault();
    event.stopPropagation();
    redraw();
  };
}
