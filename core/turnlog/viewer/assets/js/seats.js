// Seating the players: their links, their QR codes, and letting their phones in.
import { ask, tell } from "./api.js";
import { copyable, Dialog } from "./dialog.js";
import { add, button, labelled, textBox, tickBox } from "./dom.js";

// The table keeps no token, so a link can be shown again only by the tab that made it.
const tokensMade = () => JSON.parse(sessionStorage.getItem("turnlog seats") ?? "[]");

export class Seating {
  constructor(table) {
    this.dialog = new Dialog("Players");
    [this.network, this.seats] = [add(this.dialog.body, "div"), add(this.dialog.body, "div", "beside")];
    this.showForm(table.view.moment.cast.filter((member) => member.listed));
    this.after(() => null);
  }

  after(work) {
    return this.dialog.attempt(async () => {
      await work();
      const asked = [ask("network"), ask("seats"), tell("invitations", { tokens: tokensMade() })];
      const [network, seats, invitations] = await Promise.all(asked);
      this.taken = seats.map(({ name }) => name.toLowerCase());
      this.showNetwork(network);
      this.seats.replaceChildren();
      for (const seat of seats) this.showSeat(seat, Object.hasOwn(invitations, seat.name) && invitations[seat.name]);
    });
  }

  showNetwork({ isOpen, url }) {
    this.network.replaceChildren();
    const row = add(this.network, "p", "notice soft");
    const risk = url.startsWith("https:") ? "" : " Nothing is encrypted, so do this only on a network that you trust.";
    add(
      row,
      "span",
      "",
      isOpen ? `Phones can reach the table at ${url}.${risk}` : "Only this computer can open the table.",
    );
    if (!isOpen)
      button(row, "Let phones on this network in", () => this.after(() => tell("network"))).className = "main";
  }

  showSeat({ name, plays }, invitation) {
    const seat = add(this.seats, "div");
    add(add(seat, "p"), "b", "", name).after(` plays ${plays.join(", ")}`);
    if (invitation) {
      Object.assign(add(seat, "img"), { src: invitation.qr, alt: `${name}'s link as a QR code` });
      copyable(seat, invitation.link, `${name}'s link`);
    }
    const row = add(seat, "div", "buttons");
    button(row, "New link", () => this.after(() => this.makeSeat(name, plays)), `New link for ${name}`);
    button(row, "Revoke", () => this.after(() => tell("revoke", { name })), `Revoke ${name}`);
  }

  showForm(cast) {
    add(this.dialog.body, "h3", "", "Seat a player");
    const form = add(this.dialog.body, "form");
    const name = textBox(labelled(form, "Player"), { required: true });
    const boxes = cast.map((member) => Object.assign(tickBox(form, member.name), { value: member.name }));
    add(add(form, "div", "buttons"), "button", "main", "Make a seat");
    form.onsubmit = (event) => {
      event.preventDefault();
      this.after(async () => {
        if (this.taken.includes(name.value.trim().toLowerCase()))
          throw new Error(`${name.value} has a seat already. Revoke it first, or give another name.`);
        await this.makeSeat(
          name.value,
          boxes.filter((box) => box.checked).map((box) => box.value),
        );
        form.reset();
      });
    };
  }

  async makeSeat(name, plays) {
    const { token } = await tell("seats", { name, plays });
    sessionStorage.setItem("turnlog seats", JSON.stringify([...tokensMade(), token]));
  }
}
