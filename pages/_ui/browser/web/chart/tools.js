// The buttons in a chart's corner.

import { button, element } from "../mount.js";
import { Keys } from "./keys.js";
import { save } from "./picture.js";
import { showTable } from "./table.js";

let touched;

export class Tools {
  constructor(chart) {
    const bar = element("div", "slopewise-tools", chart.box, { role: "group" });
    this.keys = new Keys(chart, bar);
    bar.addEventListener("pointerdown", (event) => event.stopPropagation());
    chart.box.addEventListener("pointerdown", ({ pointerType }) => pointerType !== "mouse" && reveal(bar), { capture: true });
    const add = (text, title, action) => button(bar, text, action, { title, "aria-label": title });
    this.reset = add("Reset", "Reset axes", () => chart.reset());
    add("Table", "Table of this chart's numbers", () => chart.figure && showTable(chart));
    this.svg = add("SVG", "Save as SVG", () => save(chart, "svg"));
    add("PNG", "Save as PNG, 1920 × 1080", () => save(chart, "png"));
  }

  suit({ layout, config }) {
    this.keys.suit({ layout, config });
    this.svg.hidden = Boolean(layout.scene);
    this.reset.hidden = Boolean(config?.staticPlot);
  }
}

// A finger cannot hover, so the chart that it touched last keeps its tools on show.
function reveal(bar) {
  touched?.classList.remove("slopewise-touched");
  touched = bar;
  bar.classList.add("slopewise-touched");
}
