// The buttons in a chart's corner.

import { button, element } from "../mount.js";
import { save } from "./picture.js";

export class Tools {
  constructor(chart) {
    const bar = element("div", "slopewise-tools", chart.box);
    bar.addEventListener("pointerdown", (event) => event.stopPropagation());
    const add = (text, title, action) => button(bar, text, action, { title, "aria-label": title });
    this.reset = add("Reset", "Reset axes", () => chart.reset());
    this.svg = add("SVG", "Save as SVG", () => save(chart, "svg"));
    add("PNG", "Save as PNG, 1920 × 1080", () => save(chart, "png"));
  }

  suit({ layout, config }) {
    this.svg.hidden = Boolean(layout.scene);
    this.reset.hidden = Boolean(config?.staticPlot);
  }
}
