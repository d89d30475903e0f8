// What an actor can do, as cards under headings. Those that do not fit now are folded away.
import { add, button, folded, redraw } from "./dom.js";

const FIRST = ["Reactions", "Attacks", "Spells", "Features", "Actions"];
const DICE = ["d20", "d4", "d6", "2d6", "d8", "d10", "d12", "d100"];
const unfolded = new Set();

export function cardButton(parent, { title, detail, cost, obstacle }, onclick) {
  const node = button(parent, "", onclick);
  if (obstacle) node.dataset.obstacle = "";
  add(node, "b", "", title);
  for (const text of [detail, obstacle || cost].filter(Boolean)) add(node, "small", "", text);
  return node;
}

export function showCards(parent, cards, isWaiting, onCard, onDice) {
  redraw(parent, [cards, isWaiting], () => {
    const grid = (within, some) => {
      const list = add(within, "div", some.every((card) => !card.cost) ? "cards short" : "cards");
      for (const card of some)
        cardButton(list, card, () => onCard(card)).className = card.group === "Reactions" ? "main" : "";
      return list;
    };
    const fold = (title) => {
      const details = folded(parent, title, unfolded.has(title));
      details.ontoggle = () => unfolded[details.open ? "add" : "delete"](title);
      return details;
    };
    const isShown = (card) => card.fits || card.obstacle || (isWaiting && card.group !== "More");
    const shown = cards.filter((card) => isShown(card) && !["Rolls", "More"].includes(card.group));
    for (const group of new Set([...FIRST, ...shown.map((card) => card.group)])) {
      const some = shown.filter((card) => card.group === group);
      if (some.length) add(parent, "h3", "", group);
      if (some.length) grid(parent, some);
    }
    const own = cards.filter((card) => card.group === "Rolls");
    const rolls = fold(own.length ? "Saves, skills and dice" : "Dice");
    const dice = add(rolls, "div", "buttons");
    for (const die of DICE) button(dice, die, () => onDice(die));
    grid(rolls, own);
    const rest = cards.filter((card) => !shown.includes(card) && !own.includes(card));
    if (rest.length) grid(fold("Everything else"), rest);
  });
}
