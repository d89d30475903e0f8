// Steps through the records. Everything that it shows was worded and laid out by turnlog.
const data = JSON.parse(document.getElementById("data").textContent);
const records = data.records.map(([n, line, marks, status, told, rules, earlier, shapes, cast]) => ({
  n, line: data.texts[line], marks: data.texts[marks].split(" ").filter(Boolean), status: data.texts[status], told, rules, earlier, shapes, cast,
}));
const placeOf = new Map(records.map((record, place) => [record.n, place]));
const SYMBOLS = { refusal: "✗", waiver: "⚑", rewind: "↺", correction: "✎", adjustment: "±", undone: "∅" };
const LISTED_EITHER_SIDE = 40, MOST_TICKS = 200, MOST_ACTORS = 200;
const byId = (id) => document.getElementById(id);
const map = new MapView(byId("map"), data.shapes);
const shapes = new Set(), cast = new Set();
let current = -1, timer = null, addressTimer = null;

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function link(parent, n, text, className = "") {
  return Object.assign(add(parent, "a", className, text), { href: `#${n}` });
}

function toggle(record) {
  for (const [present, changes] of [[shapes, record.shapes], [cast, record.cast]]) {
    for (const row of changes) if (!present.delete(row)) present.add(row);
  }
}

function go(wanted, keepAddress = false) {
  const place = Math.min(Math.max(wanted, 0), records.length - 1);
  while (current < place) toggle(records[++current]);
  while (current > place) toggle(records[current--]);
  const record = records[current];
  map.show([...shapes].sort((first, second) => first - second).map((row) => data.shapes[row]));
  showRuling(record);
  showList();
  showCast(record);
  byId("scrub").value = current;
  byId("position").textContent = `${record.n} / ${records.at(-1).n}`;
  byId("previous").disabled = current === 0;
  byId("next").disabled = current === records.length - 1;
  if (!keepAddress) setAddress(record.n);
}

// Browsers throttle a page that changes its address many times a second, as holding down a key would.
function setAddress(n) {
  if (addressTimer) return;
  history.replaceState(null, "", `#${n}`);
  addressTimer = setTimeout(() => { addressTimer = null; if (location.hash !== `#${records[current].n}`) setAddress(records[current].n); }, 120);
}

function badges(parent, record) {
  for (const mark of record.marks) add(parent, "span", `badge mark-${mark}`, `${SYMBOLS[mark]} ${mark}`);
}

function showRuling(record) {
  const panel = byId("ruling");
  panel.replaceChildren();
  const heading = add(panel, "h2");
  link(heading, record.n, `#${record.n}`);
  heading.append(`${record.line} `);
  badges(heading, record);
  for (const [text, style, cite] of record.told.map((row) => data.texts[row])) {
    add(add(panel, "p", style, `${text} `), "code", "", cite);
  }
  if (record.earlier.length) add(panel, "h3", "", "Declared earlier");
  for (const n of record.earlier) {
    const row = add(panel, "p", "earlier");
    link(row, n, `#${n}`);
    row.append(` ${records[placeOf.get(n)].line}`);
  }
  const rules = data.rules[record.rules].slice(0, -1), options = data.rules[record.rules].at(-1);
  if (rules.length) add(panel, "h3", "", "Rules");
  for (const [id, text, source] of rules) {
    const rule = add(panel, "p", "rule");
    add(rule, "b", "", id);
    rule.append(` ${text}`);
    if (source) add(rule, "span", "soft", `Source: ${source}`);
  }
  if (options) add(panel, "p", "rule soft", `Options in force: ${options}`);
}

function showList() {
  const list = byId("list"), first = Math.max(current - LISTED_EITHER_SIDE, 0);
  list.replaceChildren();
  for (const record of records.slice(first, current + LISTED_EITHER_SIDE)) {
    const row = link(add(list, "li"), record.n, "", record.marks.includes("undone") ? "undone" : "");
    add(row, "span", "number", record.n);
    badges(row, record);
    add(row, "span", "line", record.line);
  }
  const chosen = list.children[current - first].firstChild;
  chosen.setAttribute("aria-current", "step");
  byId("records").scrollTop = chosen.offsetTop - byId("records").clientHeight / 2 + 12;
}

function showCast(record) {
  byId("status").textContent = record.status;
  byId("cast").replaceChildren();
  const rows = [...cast].map((row) => data.cast[row]).sort((first, second) => first[5] - second[5]);
  for (const [name, side, sideNumber, out, facts] of rows.slice(0, MOST_ACTORS)) {
    const row = add(byId("cast"), "li", out ? "out" : "");
    if (sideNumber >= 0) drawToken(drawn(row, "svg", { viewBox: "-10 -10 20 20", "aria-hidden": "true" }), sideNumber, out ? "out" : "plain", 0, 0, 8);
    add(row, "b", "", name);
    add(row, "span", "soft", ` ${[side === name ? "" : side, out ? "out" : "", facts].filter(Boolean).join(" · ")}`);
  }
  if (rows.length > MOST_ACTORS) add(byId("cast"), "li", "soft", `and ${rows.length - MOST_ACTORS} more`);
}

function showTicks() {
  const used = new Set();
  records.forEach((record, place) => {
    const mark = record.marks.find((each) => each !== "undone"), share = place / Math.max(records.length - 1, 1);
    if (!mark || used.has(Math.round(share * MOST_TICKS))) return;
    used.add(Math.round(share * MOST_TICKS));
    const tick = link(byId("ticks"), record.n, SYMBOLS[mark], `mark-${mark}`);
    tick.title = `${record.n}: ${mark}`;
    tick.style.left = `${share * 100}%`;
  });
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(() => { go(current + 1); if (current === records.length - 1) setPlaying(false); }, 1100) : null;
  if (playing) go(current === records.length - 1 ? 0 : current + 1);
  byId("play").textContent = playing ? "Pause" : "Play";
}

// A record that this viewer did not see leads to the last one before it. With no address, it opens after the setup.
function followAddress() {
  const n = /^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : data.opening;
  go(placeOf.get(n) ?? records.findLastIndex((record) => record.n < n), true);
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const place = { ArrowLeft: current - 1, ArrowRight: current + 1, PageUp: current - 10, PageDown: current + 10, Home: 0, End: Infinity }[event.key];
  if (place !== undefined) go(place);
  else if (event.key === " " && !event.target.closest("button, summary")) setPlaying(!timer);
  else return;
  event.preventDefault();
}

document.querySelector("main").classList.toggle("no-scene", !data.shapes.length);
if (records.length) {
  byId("scrub").max = records.length - 1;
  byId("scrub").oninput = (event) => go(Number(event.target.value));
  byId("previous").onclick = () => go(current - 1);
  byId("next").onclick = () => go(current + 1);
  byId("play").onclick = () => setPlaying(!timer);
  byId("zoom-in").onclick = () => map.zoomBy(1.5);
  byId("zoom-out").onclick = () => map.zoomBy(1 / 1.5);
  byId("zoom-fit").onclick = () => map.refit();
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  showTicks();
  followAddress();
} else {
  add(byId("ruling"), "p", "soft", "There are no records to show.");
}
