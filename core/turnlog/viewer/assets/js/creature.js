// Someone's gauges and sheet, and the GM's controls for changing them.
import { add, button, menu, named, pressed, redraw, textBox } from "./dom.js";
import { asValue, inWords } from "./words.js";

const MOST_PIPS = 4;

export function showGauges(parent, { gauges, effects, state }) {
  const list = add(parent, "ul", "gauges");
  gauges.forEach(({ label, value, most }, place) => {
    const item = add(list, "li", value ? "" : "spent");
    const isPips = place && most && most <= MOST_PIPS && value <= most;
    add(item, "small", "", label);
    const shown = add(
      item,
      "b",
      "",
      isPips ? "●".repeat(value) + "○".repeat(most - value) : most ? `${value}/${most}` : value,
    );
    if (isPips) named(shown, `${value} of ${most}`).setAttribute("role", "img");
  });
  if (state) add(list, "li", "fallen", inWords(state));
  for (const name of effects) add(list, "li", "effect", name);
}

export function showSheet(parent, { sheet }) {
  for (const [title, rows] of sheet) {
    add(parent, "h3", "", title);
    const list = add(parent, "ul", "rows");
    for (const [text, note] of rows) {
      const item = add(list, "li");
      for (const each of [text, note].filter(Boolean)) add(item, "span", "", each);
    }
  }
}

export function showEditing(parent, { actor, gm, up }, declare) {
  const isShown = Boolean(gm && actor?.isActor);
  redraw(parent, isShown && [actor.name, actor.effects, actor.isHidden, up.includes(actor.name)], () => {
    if (!isShown) return;
    const name = asValue(actor.name);
    const health = add(parent, "div", "buttons");
    const amount = named(textBox(health, { className: "number", inputMode: "numeric", placeholder: "0" }), "Amount");
    for (const verb of ["hurt", "heal"]) {
      button(health, inWords(verb), async () => {
        if (!/^\d+$/.test(amount.value.trim())) amount.focus();
        else if (await declare(`core.${verb} ${name} ${amount.value}`)) amount.value = "";
      });
    }
    const hiding = actor.isHidden ? `core.unhide ${name}` : `core.set ${name} hidden=yes`;
    pressed(
      button(health, "Hidden", () => declare(hiding)),
      actor.isHidden,
    );
    const row = add(parent, "div", "buttons");
    if (gm.conditions.length) {
      const options = [["", "Add a condition"], ...gm.conditions.map((each) => [each, inWords(each)])];
      const conditions = named(menu(row, options), "Add a condition");
      conditions.onchange = () => conditions.value && declare(`core.effect ${asValue(conditions.value)} on=${name}`);
    }
    for (const effect of actor.effects)
      button(row, `${effect} ✕`, () => declare(`core.end-effect ${asValue(effect)} on=${name}`), `End ${effect}`);
    button(row, "Remove", () => declare(`core.remove ${name}`));
    if (up.includes(actor.name)) button(row, "Let a bot play", () => declare(`core.autoplay ${name}`));
  });
}
