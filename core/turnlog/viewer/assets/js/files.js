// Bringing in a file: a sheet, a spreadsheet, monsters, a map or a chat log.
import { Trial } from "./adding.js";
import { uploadFile } from "./api.js";
import { Dialog } from "./dialog.js";
import { add, drawn, labelled, named, textBox, tickBox } from "./dom.js";

const USUAL_PIXELS_A_SQUARE = 70;

export function bringFile(table, dropped = null) {
  const dialog = new Dialog("Bring in a file");
  const kinds = "A character from Foundry or D&D Beyond, a spreadsheet, monsters, a map or its picture, or a chat log.";
  add(dialog.body, "p", "", `${kinds} You can also drop one anywhere on the page.`);
  const chooser = named(Object.assign(add(dialog.body, "input"), { type: "file" }), "A file");
  const shown = add(dialog.body, "div");
  const read = (file) => dialog.attempt(() => showFile(table, dialog, shown, file));
  chooser.onchange = () => chooser.files.length && read(chooser.files[0]);
  if (dropped) read(dropped);
}

async function showFile(table, dialog, parent, file) {
  parent.replaceChildren();
  const name = await uploadFile(file);
  const [isPicture, isPlan] = [/\.(png|jpe?g|webp)$/i, /\.(dd2vtt|df2vtt|uvtt)$/i].map((ending) => ending.test(name));
  const choices = add(parent, "div");
  const trial = new Trial(table, dialog, parent, isPicture || isPlan ? "Use this map" : "Bring it in");
  if (
    !table.view.gm.forms.some(({ fields }) => fields.some((each) => each.name === "across")) ||
    !(isPicture || isPlan)
  )
    return trial.ask({ file: name });
  const across = isPicture && (await gridToFit(choices, file));
  const replace = Object.assign(tickBox(choices, "In place of the walls and doors that are there"), { checked: true });
  choices.oninput = () => {
    const more = `picture=yes${across ? ` across=${across()}` : ""}${replace.checked ? " replace=yes" : ""}`;
    trial.ask({ file: name, more });
  };
  choices.oninput();
}

// It gives a function that reads how many squares wide the picture is.
async function gridToFit(parent, file) {
  const href = await new Promise((resolve) => {
    Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result) }).readAsDataURL(file);
  });
  const picture = Object.assign(new Image(), { src: href });
  await picture.decode();
  const { naturalWidth: width, naturalHeight: height } = picture;
  const guess = file.name.match(/(\d{1,3}) ?x ?\d{1,3}(?!\d)/)?.[1] ?? Math.round(width / USUAL_PIXELS_A_SQUARE);
  const box = textBox(labelled(parent, "Squares across"), { value: guess, inputMode: "numeric" });
  const across = () => Math.min(Math.max(Number.parseInt(box.value, 10) || 1, 1), 500);
  const svg = drawn(parent, "svg", { class: "fitting", viewBox: `0 0 ${width} ${height}`, "aria-hidden": true });
  drawn(svg, "image", { href, width, height });
  const grid = drawn(svg, "path", {});
  box.oninput = () => {
    const step = width / across();
    const lines = (length, line) => Array.from({ length: length / step + 1 }, (_, n) => line(n * step)).join("");
    grid.setAttribute("d", lines(width, (x) => `M${x} 0V${height}`) + lines(height, (y) => `M0 ${y}H${width}`));
  };
  box.oninput();
  return across;
}
