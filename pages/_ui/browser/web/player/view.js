// One captioned chart of the player, with its layers.

import { Chart } from "../chart/chart.js";
import { headsAt, marksAt, previews, unpacked } from "./layers.js";
import { element, write } from "../mount.js";

export class View {
  constructor(parent, name, onPromote) {
    this.figure = element("figure", "slopewise-view", parent, { "data-view": name });
    const caption = element("figcaption", "", this.figure);
    this.promote = element("button", "slopewise-promote", caption, { type: "button" });
    this.promote.addEventListener("click", onPromote);
    this.title = element("strong", "", this.promote);
    this.icon = element("span", "", this.promote, { "aria-hidden": "true" });
    this.hint = element("span", "", caption);
    this.chart = new Chart(this.figure, name);
    this.still = this.chart.addOverlay();
    this.moving = this.chart.addOverlay();
    this.flag = element("span", "slopewise-flag", this.chart.box, { hidden: "" });
    write(this.flag, "Off the chart");
  }

  async update({ title, hint, figure, layers, clickable }) {
    write(this.title, title);
    write(this.hint, [clickable && "click to set the start", hint].filter(Boolean).join("; "));
    this.clickable = clickable;
    this.figure.classList.toggle("slopewise-clickable", clickable);
    this.layers = layers.map(unpacked);
    this.still.draw(previews(layers));
    await this.chart.show(figure);
  }

  /** `role` is "lead", "beside" or, when all four are alike, "equal". */
  cast(role, key) {
    this.figure.dataset.role = role;
    write(this.icon, role === "lead" ? "⊞" : "⤢");
    this.promote.title = role === "lead" ? "Show all four alike (0)" : `Enlarge this view (${key})`;
  }

  show(position) {
    this.moving.draw(marksAt(this.layers, position));
    const heads = headsAt(this.layers, position);
    // A boundary that is not drawn may simply not exist, as at θ = 0.
    const isLost = this.moving.isBlank() && this.chart.projection() && !this.layers[0].jumps;
    const held = !isLost && heads.every((head) => this.chart.holds(head));
    if (this.flag.hidden !== held) this.flag.hidden = held;
  }
}
