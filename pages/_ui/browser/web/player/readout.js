// Lines of text that follow the step on screen. A line is {parts, columns}, perhaps with a colour:
// each column holds the ready-made number that follows a part, for every frame.

import { element, write } from "../mount.js";

export class Readout {
  constructor(parent, className) {
    this.box = element("div", className, parent);
  }

  update(lines) {
    this.box.replaceChildren();
    this.lines = lines.map((line) => {
      const row = element("div", line.colour ? "slopewise-keyed" : "", this.box);
      if (line.colour) {
        const key = element("span", "", row, { "aria-hidden": "true" });
        key.style.color = line.colour;
        write(key, line.key);
      }
      return { ...line, node: element("span", "", row) };
    });
  }

  linesAt(position) {
    return this.lines.map(({ parts, columns, ...line }) => {
      const numbers = columns.map((column) => column[Math.min(Math.floor(position), column.length - 1)]);
      return Object.assign(line, { text: parts.map((part, i) => part + (numbers[i] ?? "")).join("") });
    });
  }

  show(position) {
    for (const { node, text } of this.linesAt(position)) write(node, text);
  }
}
