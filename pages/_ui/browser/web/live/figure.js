// One chart of a page. It may follow a dial, and may report which of its marks are selected.

import { Chart } from "../chart/chart.js";
import { component } from "../mount.js";
import { current, watch } from "./dials.js";

class Figure {
  constructor(root) {
    this.chart = new Chart(root);
    this.chart.box.classList.add("slopewise-figure");
    this.unwatch = watch(() => this.draw());
    const select = (event) => event?.points.length && this.report(event);
    this.chart.listeners = { plotly_click: select, plotly_selected: select };
  }

  update(part, send) {
    this.part = part;
    this.chart.name = part.key;
    this.chart.onSelect = part.selects && ((extent) => send("selected", extent));
    this.chart.box.style.setProperty("--height", part.content.layout.height);
    this.draw();
  }

  draw() {
    const figure = current(this.part);
    this.chart.box.classList.toggle("slopewise-behind", !figure);
    const { data, layout } = figure ?? this.part.content;
    this.chart.show({ data, layout: { ...layout, ...(this.part.selects && { dragmode: "select" }) } });
  }

  // The server knows the rows that lie there, those that are not drawn too.
  report({ points, range }) {
    const marks = points.filter(({ data }) => data.type === "bar" || data.customdata);
    if (!this.part.selects || !marks.length) return;
    const ends = (axis) => range?.[axis] ?? marks.map((mark) => mark[axis]);
    const extent = (axis) => [Math.min, Math.max].map((end) => end(...ends(axis)));
    this.chart.onSelect({ x: extent("x"), y: extent("y") });
  }

  destroy() {
    this.unwatch();
    this.chart.destroy();
  }
}

export default component(Figure);
