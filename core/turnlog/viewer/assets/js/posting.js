// Sending a line, once, and only into the situation that it was meant for.
import { pause, post } from "./api.js";
import { add, button, byId } from "./dom.js";
import { inWords } from "./words.js";

const MOST_TRIES = 4;
const SECONDS_OF_A_DOUBLE_TAP = 0.35;

export class Poster {
  isBusy = false;

  constructor(table) {
    this.table = table;
  }

  say(text, style = "") {
    const said = add(byId("said"), "p", style, text);
    said.scrollIntoView({ block: "nearest" });
    return said;
  }

  clear() {
    byId("said").replaceChildren();
  }

  // Whether it was played. A second tap is ignored until the page shows what came of the first.
  async declare(line, onPlayed = () => {}) {
    if (this.isBusy) return false;
    this.setBusy(true);
    this.clear();
    try {
      const answer = await this.send(line);
      const { refused, remarks = [], answers = [] } = answer ?? {};
      this.clear();
      if (answer && !refused) onPlayed();
      await Promise.all([this.table.refresh(), pause(SECONDS_OF_A_DOUBLE_TAP)]);
      if (refused && !answers.length) this.say(`Refused: ${refused.reason}`, "bad");
      for (const text of [...answers, ...remarks]) this.say(text);
      return Boolean(answer) && !refused;
    } catch (error) {
      this.clear();
      this.say(inWords(error.message.slice(0, 1)) + error.message.slice(1), "bad");
      return false;
    } finally {
      this.setBusy(false);
    }
  }

  setBusy(isBusy) {
    this.isBusy = isBusy;
    byId("playing").setAttribute("aria-busy", isBusy);
  }

  // News that changed nothing, such as another player's roll, is no reason to ask again.
  async send(line) {
    const { situation, isGm } = this.table.view;
    for (let tries = 1; ; tries++) {
      try {
        return await post(line, this.table.view.n, (seconds) => this.waitOrCancel(seconds));
      } catch (error) {
        if (error.status !== 409) throw error;
        await this.table.refresh();
        const isUndo = isGm && line === "core.undo";
        if (isUndo || tries === MOST_TRIES || this.table.view.situation !== situation)
          throw new Error("The game moved on before that arrived, so it was not played.");
      }
    }
  }

  waitOrCancel(seconds) {
    return new Promise((resolve) => {
      this.clear();
      const notice = this.say("", "notice warn");
      add(notice, "span", "", "The table cannot be reached. Still trying…");
      button(notice, "Stop trying", () => resolve(false));
      pause(seconds).then(() => resolve(true));
    });
  }
}
