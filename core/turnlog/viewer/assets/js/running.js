// The GM's own panel: seats, other points of view, bots, files and fair dice.
import { ask, tell } from "./api.js";
import { add, button, byId } from "./dom.js";
import { asValue } from "./form.js";
import { fileChooser } from "./uploads.js";

export class Running {
  constructor(table, acting) {
    Object.assign(this, { table, acting });
    const panel = byId("gm");
    const part = (title) => {
      add(panel, "h3", "", title);
      return add(panel, "div");
    };
    this.said = add(panel, "p", "bad");
    const seats = part("Seats");
    [this.seats, this.seatForm, this.link] = [add(seats, "div"), add(seats, "form"), add(seats, "div")];
    this.looking = part("See the table");
    this.bots = part("Bots");
    fileChooser(part("Files"), (line) => {
      byId("line").value = line;
      byId("line").focus();
    });
    this.showFairDice(part("Fair dice"));
    this.attempt(async () => this.showSeats(await ask("seats")));
  }

  async attempt(work) {
    this.said.textContent = "";
    await work().catch((error) => {
      this.said.textContent = error.message;
      this.said.scrollIntoView({ block: "nearest" });
    });
  }

  // What the GM is typing is kept, unless those in the game have changed.
  show({ moment, scenes, gm }) {
    const cast = moment.cast.filter((member) => member.listed);
    this.showRequests(gm?.requests ?? []);
    const state = JSON.stringify([cast.map(({ name, side }) => [name, side]), scenes, this.table.choices.as]);
    if (state === this.state) return;
    this.state = state;
    if (gm) this.names = cast.map((member) => member.name);
    this.showSeatForm();
    this.showLooking(scenes);
    this.bots.replaceChildren();
    const row = add(this.bots, "div", "buttons");
    if (!gm) add(this.bots, "p", "soft", "Go back to the GM's view to let bots play.");
    for (const side of gm ? new Set(cast.map((member) => member.side)) : []) {
      button(row, `Let bots play ${side}`, () => this.acting.declare(`core.autoplay ${asValue(side)}`));
    }
  }

  showRequests(requests) {
    const list = byId("requests");
    list.replaceChildren();
    for (const { n, actor, line, reason } of requests) {
      const row = add(list, "div", "buttons");
      add(row, "span", "", `${actor} asks: ${line}${reason ? ` (${reason})` : ""}`);
      button(row, "Approve", () => this.acting.declare(`core.approve ${n}`), `Approve request ${n}`);
      button(row, "Decline", () => this.acting.declare(`core.decline ${n}`), `Decline request ${n}`);
    }
  }

  showSeats(seats) {
    this.seats.replaceChildren();
    for (const { name, plays } of seats) {
      const row = add(this.seats, "div", "buttons");
      add(row, "span", "", `${name} plays ${plays.join(", ")}`);
      button(row, "New link", () => this.makeSeat(name, plays), `A new link for ${name}`);
      const revoke = async () => {
        this.showSeats(await tell("revoke", { name }));
        if (this.linkFor === name) this.link.replaceChildren();
      };
      button(row, "Revoke", () => this.attempt(revoke), `Revoke ${name}`);
    }
  }

  showSeatForm() {
    const form = this.seatForm;
    form.replaceChildren();
    const name = Object.assign(add(add(form, "label", "field", "Player"), "input"), { type: "text", required: true });
    const boxes = (this.names ?? []).map((actor) => {
      const label = add(form, "label", "check");
      const box = Object.assign(add(label, "input"), { type: "checkbox", value: actor });
      label.append(actor);
      return box;
    });
    add(add(form, "div", "buttons"), "button", "", "Make a seat");
    form.onsubmit = (event) => {
      event.preventDefault();
      this.makeSeat(
        name.value,
        boxes.filter((box) => box.checked).map((box) => box.value),
      );
    };
  }

  makeSeat(name, plays) {
    return this.attempt(async () => {
      const { link, qr } = await tell("seats", { name, plays });
      this.seatForm.reset();
      this.link.replaceChildren();
      this.linkFor = name.trim();
      add(this.link, "p", "", `${name}'s link is shown only now. Anyone who has it plays as them.`);
      this.copyable(this.link, link, `${name}'s link`);
      Object.assign(add(this.link, "img"), { src: qr, alt: `${name}'s link as a QR code` });
      if (/\/\/(127\.0\.0\.1|localhost|\[::1\])/.test(link)) {
        add(this.link, "p", "soft", "This link works only on this computer. For phones, serve with --host and --url.");
      }
      this.showSeats(await ask("seats"));
      this.link.scrollIntoView({ block: "nearest" });
    });
  }

  copyable(parent, value, ariaLabel) {
    const row = add(parent, "div", "copyable");
    const input = Object.assign(add(row, "input"), { type: "text", readOnly: true, value, ariaLabel });
    input.onfocus = () => input.select();
    // A page without TLS has no navigator.clipboard.
    const copy = button(row, "Copy", () => {
      input.select();
      if (document.execCommand("copy")) copy.textContent = "Copied";
    });
  }

  showLooking(scenes) {
    this.looking.replaceChildren();
    const row = add(this.looking, "div", "buttons");
    const menu = (choice, ariaLabel, options) => {
      const select = Object.assign(add(row, "select"), { ariaLabel });
      for (const [text] of options) add(select, "option", "", text);
      select.selectedIndex = Math.max(
        options.findIndex(([, value]) => value === this.table.choices[choice]),
        0,
      );
      select.onchange = () => this.table.choose({ [choice]: options[select.selectedIndex][1], actor: null });
    };
    menu("as", "See the table as", [
      ["as the GM", null],
      ...(this.names ?? []).map((name) => [`as ${name}'s player`, name]),
    ]);
    if (scenes.length)
      menu("scene", "Scene", [
        ["the latest scene", null],
        ["outside scenes", ""],
        ...scenes.map((name) => [name, name]),
      ]);
  }

  showFairDice(parent) {
    const row = add(parent, "div", "buttons");
    const shown = add(parent, "div");
    const publish = (route, field, words) =>
      this.attempt(async () => {
        const answer = await tell(route);
        shown.replaceChildren();
        add(shown, "p", "", `${words} ${answer.posted ? "It goes to the webhook too." : "Copy it to your players."}`);
        this.copyable(shown, answer[field], field);
      });
    button(row, "Post a receipt", () =>
      publish("receipt", "receipt", "With this, a player can show that no record so far was changed."),
    );
    button(row, "Reveal the key", () =>
      publish("reveal", "revealed", "This key gave the rolls so far. Later rolls use a fresh one."),
    );
  }
}
