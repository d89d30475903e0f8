// The box for a typed line, with the words that could come next.
import { pause, TYPING_SECONDS, tell } from "./api.js";
import { button, byId } from "./dom.js";
import { lineFor } from "./words.js";

const MOST_COMPLETIONS = 12;

export class Typing {
  constructor(acting) {
    Object.assign(this, { acting, table: acting.table, box: byId("line") });
    const send = (event) => {
      event.preventDefault();
      this.send();
    };
    byId("typing").onsubmit = send;
    this.box.onkeydown = (event) => {
      if (event.key === "Enter" && !event.shiftKey) send(event);
    };
    this.box.oninput = () => this.complete();
    byId("later").onclick = () => this.send(true);
  }

  // A line that starts with one of the actor's verbs needs no name before it.
  withActor(line) {
    const { actor } = this.table.view;
    const verbs = [...(actor?.forms.map((form) => form.verb) ?? []), "queue", "request", "withdraw"];
    return actor && verbs.includes(line.trim().split(" ")[0].toLowerCase())
      ? lineFor(actor.name, line.trimStart())
      : line;
  }

  async send(isForLater = false) {
    const text = this.box.value;
    const lines = text.split("\n").filter((line) => line.trim());
    if (!lines.length) return;
    const whole = lines.map((line) => this.withActor(line)).join("\n");
    if (!(await (isForLater ? this.acting.queue(lines) : this.acting.declare(whole)))) return;
    if (this.box.value === text) this.box.value = "";
    byId("completions").replaceChildren();
  }

  async complete() {
    const { box, table } = this;
    const text = box.value;
    const line = text.split("\n").at(-1);
    const isFirstWord = table.view.actor && !/[ :]/.test(line);
    const lines = isFirstWord ? [lineFor(table.view.actor.name, line), line] : [this.withActor(line)];
    await pause(TYPING_SECONDS);
    if (box.value !== text) return;
    const asked = (each) => tell("complete", { line: each }, { as: table.choices.as }).catch(() => null);
    const answers = line ? (await Promise.all(lines.map(asked))).filter(Boolean) : [];
    if (box.value !== text) return;
    byId("completions").replaceChildren();
    const offers = answers.flatMap((each) => each.offered.map((word) => [word, each.replaces]));
    for (const [word, replaces] of offers.slice(0, MOST_COMPLETIONS)) {
      button(byId("completions"), word, () => {
        box.value = text.slice(0, text.length - replaces) + word;
        box.focus();
        this.complete();
      });
    }
    byId("completions").scrollIntoView({ block: "nearest" });
  }
}
