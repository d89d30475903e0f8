// The GM's tools for drawing walls, doors and windows on a grid, from corner to corner.
import { add, button, byId, pressed, redraw } from "./dom.js";
import { inWords } from "./words.js";

const TOOLS = ["wall", "door", "window"];

export class WallTools {
  tool = null;
  from = null;

  constructor(table) {
    this.table = table;
  }

  show() {
    const tools = TOOLS.filter((tool) => this.table.view.gm?.forms.some(({ verb }) => verb === tool));
    redraw(byId("drawing"), [tools, this.tool, this.from], (parent) => {
      for (const tool of tools)
        pressed(
          button(parent, inWords(tool), () => this.take(tool === this.tool ? null : tool)),
          tool === this.tool,
        );
      if (this.tool)
        add(parent, "span", "", this.from ? "Click where it ends. Esc stops." : "Click the corner where it starts.");
    });
  }

  take(tool, from = null) {
    Object.assign(this, { tool, from });
    const mark = from && [["area", "", [-1, 0, 0, -1, 1, 0, 0, 1].map((step, at) => from[at % 2] + step / 5)]];
    this.table.map.plan(mark && { shapes: mark });
    this.show();
  }

  // A wall goes on from where it ended.
  async onTap({ point }) {
    const { tool, from } = this;
    const to = point.map(Math.round);
    if (!from || `${from}` === `${to}`) return this.take(tool, from ? null : to);
    const names = new Set(this.table.map.moment.shapes.map(({ label }) => label));
    let number = 1;
    while (names.has(`Door${number}`)) number++;
    const line = `${tool} ${tool === "door" ? `Door${number} ` : ""}${from} ${to}`;
    if (await this.table.poster.declare(line)) this.take(this.tool, tool === "wall" ? to : null);
  }
}
