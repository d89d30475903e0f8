// Starting a game: a new one, a ready-made adventure, or a script.
import { ask, tell } from "./api.js";
import { cardButton } from "./cards.js";
import { add, button, byId, folded, named, tickBox } from "./dom.js";
import { inWords } from "./words.js";

export async function showStart(onStarted) {
  const { games, examples } = await ask("starts");
  const page = byId("starting");
  page.replaceChildren();
  const trouble = add(page, "p", "bad");
  const start = async (body) => {
    try {
      await onStarted((await tell("start", body)).findings);
    } catch (error) {
      trouble.textContent = error.message;
      trouble.scrollIntoView();
    }
  };
  add(page, "h2", "", "A new game");
  const fresh = add(page, "div", "cards");
  const travel = tickBox(page, "With wilderness travel between the fights");
  for (const { title, script, withTravel } of games)
    cardButton(fresh, { title }, () => start({ script: (travel.checked && withTravel) || script }));
  add(page, "h2", "", "A ready-made adventure");
  const gameOf = ({ uses }) => games.find(({ name }) => uses.includes(name))?.title ?? "Wilderness travel";
  for (const title of new Set([...games.map((game) => game.title), ...examples.map(gameOf)])) {
    const own = examples.filter((example) => gameOf(example) === title);
    if (own.length) add(page, "h3", "", title);
    const list = add(page, "div", "cards");
    for (const { name, about } of own)
      cardButton(list, { title: inWords(name.split("/").at(-1)), detail: about }, () => start({ example: name }));
  }
  const typed = folded(page, "Start from a script");
  const script = named(Object.assign(add(typed, "textarea"), { rows: 10, spellcheck: false }), "The opening script");
  button(typed, "Start the game", () => start({ script: script.value })).className = "main";
}
