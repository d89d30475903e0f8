// The one dialog, which each of the GM's tools fills in turn.
import { add, button, byId, named, textBox } from "./dom.js";

export class Dialog {
  constructor(title) {
    this.element = byId("dialog");
    this.element.replaceChildren();
    const heading = add(this.element, "div", "heading");
    add(heading, "h2", "", title).id = "dialog-title";
    button(heading, "Close", () => this.close());
    this.body = add(this.element, "div");
    this.trouble = add(this.element, "p", "refusal");
    this.trouble.setAttribute("role", "alert");
    if (!this.element.open) this.element.showModal();
  }

  close() {
    this.element.close();
  }

  async attempt(work) {
    this.trouble.textContent = "";
    try {
      return await work();
    } catch (error) {
      this.trouble.textContent = error.message;
      this.trouble.scrollIntoView({ block: "nearest" });
    }
  }
}

export function copyable(parent, value, label) {
  const row = add(parent, "div", "copyable");
  const input = named(textBox(row, { readOnly: true, value }), label);
  input.onfocus = () => input.select();
  // A page without TLS has no navigator.clipboard.
  const copy = button(row, "Copy", () => {
    input.select();
    if (document.execCommand("copy")) copy.textContent = "Copied";
  });
}
