// The GM's row of tools, the requests that wait, and what is seldom needed.
import { addCharacter, addMonsters } from "./adding.js";
import { tell } from "./api.js";
import { cardButton } from "./cards.js";
import { copyable, Dialog } from "./dialog.js";
import { add, button, byId, menu, named, redraw } from "./dom.js";
import { bringFile } from "./files.js";
import { Seating } from "./seats.js";
import { asValue, inWords, readable } from "./words.js";

export class Running {
  constructor(table) {
    this.table = table;
    addEventListener("keydown", (event) => {
      if (!table.view.gm || byId("dialog").open || event.target.matches("input, textarea")) return;
      if ((event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z") this.undo();
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      if (table.view.gm && event.dataTransfer.files.length) bringFile(table, event.dataTransfer.files[0]);
    });
  }

  undo() {
    this.table.poster.declare("core.undo", () => this.table.acting.followTheTurn());
  }

  show({ gm }) {
    const { table } = this;
    redraw(byId("tools"), Boolean(gm), (row) => {
      if (!gm) return button(row, "Back to the GM's view", () => table.choose({ as: null, actor: null }));
      button(row, "+ Character", () => addCharacter(table));
      button(row, "+ Monsters", () => addMonsters(table));
      button(row, "+ Map or file", () => bringFile(table));
      button(row, "Players", () => new Seating(table));
      button(row, "More", () => this.showMore());
      button(row, "Undo", () => this.undo()).title = "Ctrl+Z";
    });
    redraw(byId("requests"), gm?.requests, (list) => {
      for (const { n, actor, line, reason } of gm?.requests ?? []) {
        const row = add(list, "p", "notice warn");
        add(row, "span", "", `${actor} asks: ${readable(line)}${reason ? ` (${reason})` : ""}`);
        for (const verb of ["approve", "decline"])
          button(row, inWords(verb), () => table.acting.declare(`core.${verb} ${n}`));
      }
    });
  }

  showMore() {
    const dialog = new Dialog("More");
    const { gm, moment, scenes } = this.table.view;
    const cast = moment.cast.filter((member) => member.listed);
    const part = (title, className = "buttons") => {
      add(dialog.body, "h3", "", title);
      return add(dialog.body, "div", className);
    };
    const closing = (work) => () => {
      dialog.close();
      work();
    };
    const looking = part("See the table");
    const chooser = (choice, label, options) => {
      const select = named(
        menu(
          looking,
          options.map(([, text], at) => [`${at}`, text]),
        ),
        label,
      );
      select.selectedIndex = Math.max(
        options.findIndex(([value]) => value === this.table.choices[choice]),
        0,
      );
      select.onchange = closing(() => this.table.choose({ [choice]: options[select.value][0], actor: null }));
    };
    chooser("as", "See the table as", [[null, "as the GM"], ...cast.map(({ name }) => [name, `as ${name}'s player`])]);
    if (scenes.length)
      chooser("scene", "Scene", [
        [null, "the latest scene"],
        ["", "outside scenes"],
        ...scenes.map((each) => [each, each]),
      ]);
    const bots = part("Bots");
    for (const side of new Set(cast.map((member) => member.side)))
      button(
        bots,
        `Let bots play ${side}`,
        closing(() => this.table.acting.declare(`core.autoplay ${asValue(side)}`)),
      );
    this.showFairDice(dialog, part("Fair dice"), add(dialog.body, "div"));
    const verbs = part("All that the GM can do", "cards");
    for (const { verb, help } of gm.forms) {
      const card = { title: inWords(verb), verb, about: help };
      cardButton(
        verbs,
        { ...card, detail: help.split(". ")[0] },
        closing(() => this.table.acting.open(card, {}, [], null)),
      );
    }
  }

  showFairDice(dialog, row, shown) {
    const publish = (route, field, words) => () =>
      dialog.attempt(async () => {
        const answer = await tell(route);
        shown.replaceChildren();
        add(shown, "p", "", `${words} ${answer.posted ? "It goes to the webhook too." : "Copy it to your players."}`);
        copyable(shown, answer[field], field);
      });
    button(
      row,
      "Post a receipt",
      publish("receipt", "receipt", "With this, a player can show that no record so far was changed."),
    );
    button(
      row,
      "Reveal the key",
      publish("reveal", "revealed", "This key gave the rolls so far. Later rolls use a fresh one."),
    );
  }
}
