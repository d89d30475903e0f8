// Settling a dispute: change a record with the controls that made it, compare, and adopt the result with a reason.
import { ask, pause, TYPING_SECONDS, tell } from "./api.js";
import { Dialog } from "./dialog.js";
import { add, button, folded, labelled, named, pressed, textBox } from "./dom.js";
import { Fields } from "./form.js";
import { showSentences } from "./ruling.js";
import { inWords, lineFor } from "./words.js";

const GUESSES = "Rolls that the original never made use throwaway dice here, and the real ones if it is adopted.";

export class Dispute {
  edits = { replace: {}, insert: {}, drop: [] };

  constructor(record, onAdopted) {
    Object.assign(this, { record, onAdopted, dialog: new Dialog("What if it had been different?") });
    const { body } = this.dialog;
    showSentences(add(body, "div"), record.told);
    const [editor, result] = [add(body, "div"), add(body, "div")];
    this.result = result;
    this.addAdopting(body);
    this.dialog.attempt(async () => this.addEditor(editor, await ask("editable", { n: record.n })));
  }

  addEditor(parent, { form, actor, values, rolls }) {
    const { n, line } = this.record;
    const replace = (text) => {
      this.edits.replace[n] = text;
      this.tryIt();
    };
    if (form) {
      const dice = Object.entries(rolls).map(([name, faces]) => diceField(name, faces));
      const [first] = Object.keys(rolls).slice(-1);
      const { dice: plain, ...rest } = values;
      const stated = plain ? { ...rest, [`dice.${first}`]: plain } : values;
      const card = { asks: Object.fromEntries(dice.map(({ name }) => [name, []])) };
      const whole = { ...form, fields: [...form.fields, ...dice.reverse()] };
      const fields = new Fields(parent, whole, card, stated, () => replace(lineFor(actor, fields.words())));
    }
    this.addLeavingOut(parent, n, "Leave it out");
    const typed = folded(parent, "Type lines", !form);
    const [instead, before] = [
      textBox(labelled(typed, "Instead"), { value: line }),
      textBox(labelled(typed, "Just before it")),
    ];
    instead.oninput = () => replace(instead.value);
    before.oninput = () => {
      this.edits.insert[n] = before.value.trim() || undefined;
      this.tryIt();
    };
  }

  addLeavingOut(parent, n, label) {
    const leave = button(add(parent, "div", "buttons"), label, () => {
      const isOut = this.edits.drop.includes(n);
      this.edits.drop = isOut ? this.edits.drop.filter((each) => each !== n) : [...this.edits.drop, n];
      pressed(leave, !isOut);
      this.tryIt();
    });
    pressed(leave, this.edits.drop.includes(n));
  }

  // Only what has been tried, and is shown, can be adopted.
  async tryIt() {
    const kept = Object.entries(this.edits.replace).filter(([n]) => !this.edits.drop.includes(Number(n)));
    const edits = structuredClone({ ...this.edits, replace: Object.fromEntries(kept) });
    Object.assign(this, { wanted: edits, tried: null });
    this.adopt.disabled = true;
    await pause(TYPING_SECONDS);
    const found = this.wanted === edits && (await this.dialog.attempt(() => tell("whatif", edits)));
    if (this.wanted !== edits) return;
    this.result.replaceChildren();
    if (!found) return;
    this.tried = { ...edits, after: found.after };
    this.adopt.disabled = found.changes.some(({ illegal }) => illegal);
    this.show(found);
  }

  show({ changes, more, ending, guesses }) {
    if (!changes.length) add(this.result, "p", "", "No ruling changes.");
    for (const { n, was, now, illegal } of changes) {
      const row = add(this.result, "div", "beside");
      const side = (title, own, other) => {
        const column = add(row, "div");
        add(column, "h3", "", title);
        showSentences(column, own?.told ?? [["Nothing.", "", ""]], other?.told ?? []);
        return column;
      };
      side(`Record ${n} was`, was, now);
      const would = side(illegal ? "It could not be done" : "It would be", now, was);
      if (illegal) this.addLeavingOut(would, n, "Leave this out too");
    }
    if (more) add(this.result, "p", "soft", `and ${more} more`);
    add(this.result, "h3", "", "At the end");
    for (const text of ending.length ? ending : ["Nothing differs."]) add(this.result, "p", "", text);
    if (guesses) add(this.result, "p", "soft", GUESSES);
  }

  addAdopting(parent) {
    const form = add(parent, "form", "copyable");
    const reason = named(textBox(form, { required: true, placeholder: "The reason" }), "The reason");
    this.adopt = Object.assign(add(form, "button", "main", "Adopt this ruling"), { disabled: true });
    form.onsubmit = async (event) => {
      event.preventDefault();
      this.adopt.disabled = true;
      try {
        await tell("whatif", { ...this.tried, adopt: true, reason: reason.value });
        this.dialog.close();
        this.onAdopted();
      } catch (error) {
        await this.tryIt();
        this.dialog.trouble.textContent =
          error.status === 409 && !error.records
            ? "Play has gone on. This is what it would change now."
            : error.message;
      }
    };
  }
}

function diceField(roll, faces) {
  return {
    name: `dice.${roll}`,
    label: `${inWords(roll)} dice`,
    takes: [],
    choices: [],
    default: `it was ${faces.join(",")}`,
  };
}
