// Between what people read and what a line holds.
export const quoted = (text) => `"${text.replace(/[\\"]/g, "\\$&")}"`;
export const asValue = (text) => (/^[\p{L}\p{N}_.+-]+$/u.test(text) ? text : quoted(text));
export const unquoted = (word) =>
  /^"(?:\\.|[^"\\])*"$/.test(word) ? word.slice(1, -1).replace(/\\(["\\])/g, "$1") : word;
export const inWords = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
export const lineFor = (actor, words) => (actor ? `${asValue(actor)}: ${words}` : words);

// Such as: attack, Ogre, advantage. It is for lines that wait, and so have no sentence yet.
export function readable(line) {
  const words = line.match(/(?:"(?:\\.|[^"\\])*"|[^\s"])+/g) ?? [];
  const told = words.map((word) => {
    const [, name, value] = word.match(/^([\w.-]+)=(.*)$/) ?? [word, "", word];
    if (value === "yes") return name;
    return ["", "name", "target"].includes(name) ? unquoted(value) : `${name} ${unquoted(value)}`;
  });
  return inWords(told.join(" "));
}
