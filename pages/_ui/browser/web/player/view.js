// One captioned chart of the player, with its layers.

import { headsAt, marksAt, previews, unpacked } from "./layers.js";
import { TitledChart } from "./titles.js";
import { element, write } from "../mount.js";

export class View {
  constructor(parent, name) {
    this.figure = element("figure", "slopewise-view", parent, { "data-view": name });
    const caption = element("figcaption", "", this.figure);
    this.title = element("strong", "", caption);
    this.hint = element("span", "", caption);
    this.chart = new TitledChart(this.figure, name);
    this.still = this.chart.addOverlay();
    this.moving = this.chart.addOverlay();
    this.flag = element("span", "slopewise-flag", this.chart.box, { hidden: "" });
    write(this.flag, "Off the chart");
  }

  update({ title, hint, titles, figure, layers, clickable }) {
    Object.assign(this, { caption: { title, hint }, content: figure, clickable });
    const gesture = (clickable && "click to set the start") || (figure.layout.scene && "drag to turn");
    write(this.title, title);
    write(this.hint, [hint, gesture].filter(Boolean).join("; "));
    this.figure.classList.toggle("slopewise-clickable", clickable);
    this.chart.titles.texts = titles;
    this.layers = layers.map(unpacked);
    this.still.draw(previews(layers));
  }

  /** Gives a screen reader the chart's own sentence, and then `standing`: where the run is. */
  describe(standing) {
    const { name, summary } = this.content.layout.meta;
    this.chart.describe({ name: `${this.caption.title}: ${name}`, summary: `${summary} ${standing}` });
  }

  draw() {
    return this.chart.show(this.content);
  }

  show(position) {
    this.moving.draw(marksAt(this.layers, position));
    const heads = headsAt(this.layers, position);
    // A boundary that is not drawn may simply not exist, as at θ = 0.
    const marks = this.moving.svg.querySelectorAll("path:not([data-mark=misses])");
    const isBlank = [...marks].every((mark) => !mark.getAttribute("d"));
    const isLost = isBlank && this.chart.projection() && !this.layers[0].jumps;
    const held = !isLost && heads.every((head) => this.chart.holds(head));
    if (this.flag.hidden !== held) this.flag.hidden = held;
  }
}
