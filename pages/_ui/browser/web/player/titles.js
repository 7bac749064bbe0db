// The titles of a 3-D chart's axes. Plotly slants its own along the edges, where they cross each
// other and the chart's border. These stay upright, and each has a part of the chart to itself.

import { Chart } from "../chart/chart.js";
import { Overlay } from "../chart/overlay.js";
import { write } from "../mount.js";

const [SIZE, LEAST_SIZE, BELOW_TICKS] = [14, 11, 40]; // in pixels, before the page's scale
const LETTER = 0.48; // a letter's width, as a share of the font's size
const FLOOR_EDGES = [[[0.5, 0, 0], [0.5, 1, 0]], [[0, 0.5, 0], [1, 0.5, 0]]]; // middles, by axis
const FLOOR_CORNERS = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 0]];
const clamped = (value, low, high) => Math.max(low, Math.min(value, high));

export class TitledChart extends Chart {
  constructor(parent, name) {
    super(parent, name);
    this.titles = new Titles(this);
  }

  copyInto(parent) {
    const copy = super.copyInto(parent);
    new Titles(copy).texts = this.titles.texts;
    return copy;
  }
}

class Titles extends Overlay {
  texts = [];

  constructor(chart) {
    super(chart);
    chart.overlays.unshift(this);
    this.labels.setAttribute("font-weight", 400);
    this.labels.classList.add("slopewise-titles");
  }

  draw() {
    const projection = this.chart.projection();
    const placed = projection?.size === 3 && this.texts.length ? placesOf(this.texts, projection, this.chart) : [];
    this.labels.replaceChildren(...placed.map(({ text, ...place }) => {
      const node = document.createElementNS(this.svg.namespaceURI, "text");
      const look = { "text-anchor": "middle", fill: this.chart.look.text, stroke: this.chart.look.paper };
      for (const entry of Object.entries({ ...place, ...look })) node.setAttribute(...entry);
      write(node, text);
      return node;
    }));
  }
}

// The floor's two titles stand either side of its nearest corner, and the height's at the top.
function placesOf(texts, { toPixel }, { width, height, look: { scale } }) {
  const nearest = (units) => units.map((unit) => toPixel(unit) ?? [0, 0]).toSorted((a, b) => b[1] - a[1])[0];
  const [corner, ...edges] = [FLOOR_CORNERS, ...FLOOR_EDGES].map(nearest);
  const divide = clamped(corner[0], 0.45 * width, 0.55 * width);
  const y = clamped(corner[1] + BELOW_TICKS * scale, height / 2, height - 5 * scale);
  const within = (whole, x, [left, right]) => {
    const room = (right - left) / LETTER;
    const size = clamped(room / (whole.length + 1), LEAST_SIZE * scale, SIZE * scale);
    const text = cut(whole, Math.round(room / size) - 1);
    const half = ((text.length + 1) * LETTER * size) / 2;
    return { text, x: clamped(x, left + half, right - half), "font-size": size };
  };
  const floor = edges.map(([x], axis) => {
    const isLeft = axis ? x <= edges[0][0] : x < edges[1][0];
    const outwards = (isLeft ? -1 : 1) * BELOW_TICKS * scale;
    return Object.assign(within(texts[axis], x + outwards, isLeft ? [0, divide] : [divide, width]), { y });
  });
  const leftmost = Math.min(...floor.map(({ x }) => x)) - 2 * BELOW_TICKS * scale;
  return [...floor, { ...within(`↑ ${texts[2]}`, leftmost, [0, width]), y: 1.3 * SIZE * scale }];
}

// In the middle, since a title ends with its symbol or its unit.
function cut(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  const end = Math.min(12, Math.floor(most / 2));
  return `${letters.slice(0, most - end - 1).join("")}…${letters.slice(letters.length - end).join("")}`;
}
