// Making elements. Text only ever goes in as text.
export const byId = (id) => document.getElementById(id);

export function add(parent, tag, className = "", text = "") {
  const node = Object.assign(document.createElement(tag), { textContent: text });
  if (className) node.className = className;
  return parent.appendChild(node);
}

export function button(parent, text, onclick, label = "") {
  const node = Object.assign(add(parent, "button", "", text), { type: "button", onclick });
  if (label) node.setAttribute("aria-label", label);
  return node;
}

export function drawn(parent, tag, attributes, text) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (text !== undefined) node.textContent = text;
  return parent.appendChild(node);
}

export function textBox(parent, properties = {}) {
  return Object.assign(add(parent, "input"), { type: "text", autocomplete: "off", ...properties });
}

// `options` pairs each value with its words.
export function menu(parent, options, chosen = "") {
  const select = add(parent, "select");
  for (const [value, text] of options)
    Object.assign(add(select, "option", "", text), { value, selected: value === chosen });
  return select;
}

export function labelled(parent, text) {
  const label = add(parent, "label", "field");
  add(label, "span", "", text);
  return label;
}

export function tickBox(parent, text) {
  const label = add(parent, "label", "check");
  const box = Object.assign(add(label, "input"), { type: "checkbox" });
  label.append(text);
  return box;
}

export function named(node, label) {
  node.setAttribute("aria-label", label);
  return node;
}

export function pressed(node, isPressed) {
  node.setAttribute("aria-pressed", isPressed);
  return node;
}

export function folded(parent, title, isOpen = false) {
  const details = Object.assign(add(parent, "details"), { open: isOpen });
  add(details, "summary", "", title);
  return details;
}

// Draws a part again only if what it shows has changed, so that focus, scrolling and half-typed text are kept.
export function redraw(parent, state, draw) {
  const key = JSON.stringify(state);
  if (parent.drawnFor === key) return;
  const focused = parent.contains(document.activeElement) && document.activeElement.textContent;
  parent.drawnFor = key;
  parent.replaceChildren();
  draw(parent);
  if (focused) [...parent.querySelectorAll("button")].find((each) => each.textContent === focused)?.focus();
}
