// Marks in data coordinates, drawn as SVG over a chart and clipped to its axes. Moving them costs
// far less than asking plotly to redraw.
//
// A mark is {shape, points, colour} and perhaps {name, width, dash, opacity, fill, symbol}. One
// of the shape "text" has {text}.

import { write } from "../mount.js";

const SVG = "http://www.w3.org/2000/svg";
const DASH_PATTERNS = { dash: [3, 2.5], dot: [0.1, 2], dashdot: [3, 2, 0.1, 2], longdash: [6, 3] };
const SYMBOLS = {
  circle: (r) => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`,
  square: (r) => `m${-r * 0.9},${-r * 0.9}h${1.8 * r}v${1.8 * r}h${-1.8 * r}z`,
  diamond: (r) => `m0,${-r}l${r},${r}l${-r},${r}l${-r},${-r}z`,
  up: (r) => `m0,${-1.3 * r}l${1.2 * r},${2.1 * r}h${-2.4 * r}z`,
  down: (r) => `m0,${1.3 * r}l${1.2 * r},${-2.1 * r}h${-2.4 * r}z`,
};

// Each shape turns points of the unit square or cube into an SVG path.
const SHAPES = {
  line(units, toPixel) {
    let path = "";
    let last;
    for (let i = 1; i < units.length; i += 1) {
      const [from, to] = clipped(units[i - 1], units[i]).map(toPixel);
      if (!from || !to) continue;
      path += `${at(from) === last ? "" : `M${at(from)}`}L${at(to)}`;
      last = at(to);
    }
    return path;
  },
  pieces: (units, toPixel) =>
    units.map((unit, i) => (i % 2 ? SHAPES.line([units[i - 1], unit], toPixel) : "")).join(""),
  dots: (units, toPixel) => visible(units, toPixel).map((pixel) => `M${at(pixel)}h0`).join(""),
  symbols: (units, toPixel, { symbol = "circle", radius }) =>
    visible(units, toPixel).map((pixel) => `M${at(pixel)}${SYMBOLS[symbol](radius)}`).join(""),
  arrow(units, toPixel, { radius }) {
    const [from, to] = clipped(...units).map(toPixel);
    if (!from || !to || Math.hypot(to[0] - from[0], to[1] - from[1]) < radius) return "";
    const angle = Math.atan2(from[1] - to[1], from[0] - to[0]);
    const barb = (turn) =>
      at([to[0] + radius * Math.cos(angle + turn), to[1] + radius * Math.sin(angle + turn)]);
    return `M${at(from)}L${at(to)}M${barb(0.5)}L${at(to)}L${barb(-0.5)}`;
  },
};

const at = ([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`;
export const inside = (unit) => unit.every((u) => u >= -1e-6 && u <= 1 + 1e-6);
const visible = (units, toPixel) => units.filter(inside).map(toPixel).filter(Boolean);

// The part of a segment within the unit square or cube (Liang and Barsky), or nothing.
function clipped(from, to) {
  let [enter, leave] = [0, 1];
  for (let i = 0; i < from.length; i += 1) {
    const change = to[i] - from[i];
    if (change === 0) {
      if (!inside([from[i]])) return [];
      continue;
    }
    const crossings = [-from[i] / change, (1 - from[i]) / change];
    enter = Math.max(enter, Math.min(...crossings));
    leave = Math.min(leave, Math.max(...crossings));
  }
  if (!(enter <= leave)) return [];
  // Clamped too: from very far away, rounding alone can miss the box.
  const pointAt = (t) => from.map((u, i) => Math.max(0, Math.min(u + t * (to[i] - u), 1)));
  return [pointAt(enter), pointAt(leave)];
}

export class Overlay {
  constructor(chart) {
    this.chart = chart;
    this.marks = [];
    this.svg = document.createElementNS(SVG, "svg");
    [this.paths, this.labels] = [0, 1].map(() => document.createElementNS(SVG, "g"));
    // As attributes, which a saved picture keeps.
    set(this.svg, { class: "slopewise-overlay", "aria-hidden": "true", "stroke-linecap": "round", "stroke-linejoin": "round" });
    set(this.labels, { "font-weight": 700, "stroke-width": 4, "paint-order": "stroke" });
    this.svg.append(this.paths, this.labels);
    chart.box.append(this.svg);
  }

  draw(marks = this.marks) {
    this.marks = marks;
    const projection = this.chart.projection();
    // While a chart changes between flat and 3-D, the marks are for the other.
    const shown = marks.filter(({ points }) => points[0]?.length === projection?.size && projection);
    const { scale } = this.chart.look;
    const labels = shown.filter(({ shape }) => shape === "text");
    const paths = shown.filter(({ shape }) => shape !== "text");
    restyle(this.paths, "path", paths.map((mark) => pathOf(mark, projection, scale)));
    restyle(this.labels, "text", labels.length ? textsOf(labels, projection, this.chart) : []);
    labels.forEach(({ text }, i) => write(this.labels.children[i], text));
  }

  isBlank() {
    return [...this.paths.children].every((path) => !path.getAttribute("d"));
  }
}

// Elements are reused, and only the attributes that have changed are touched.
function restyle(group, tag, styles) {
  const nodes = group.children;
  while (nodes.length > styles.length) group.lastChild.remove();
  while (nodes.length < styles.length) group.append(document.createElementNS(SVG, tag));
  styles.forEach((style, i) => set(nodes[i], style));
}

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== `${value}`) node.setAttribute(name, value);
  }
}

// Each label stands beside its point, and moves down where another is in its way.
function textsOf(marks, { toUnit, toPixel }, { look, width }) {
  const [gap, height, reach] = [14, 17, 130].map((pixels) => pixels * look.scale);
  const places = marks.map(({ points }) => visible(points.map(toUnit), toPixel)[0] ?? [-999, -999]);
  const downwards = places.toSorted((a, b) => a[1] - b[1]);
  downwards.forEach((place, i) => {
    const near = downwards.slice(0, i).filter(([x]) => Math.abs(x - place[0]) < reach);
    place[1] = Math.max(place[1], ...near.map(([, y]) => y + height));
  });
  return places.map(([x, y], i) => {
    const side = x + reach > width ? -1 : 1;
    return {
      transform: `translate(${at([x + side * gap, y + height / 4])})`,
      "text-anchor": side > 0 ? "start" : "end",
      fill: marks[i].colour,
      stroke: look.paper,
    };
  });
}

function pathOf(mark, { toUnit, toPixel }, scale) {
  const width = (mark.width ?? 2) * scale;
  const options = { symbol: mark.symbol, radius: (mark.radius ?? 6) * scale };
  return {
    d: SHAPES[mark.shape](mark.points.map(toUnit), toPixel, options),
    stroke: mark.colour,
    fill: mark.fill ?? "none",
    "stroke-width": width,
    "stroke-opacity": mark.opacity ?? 1,
    "stroke-dasharray": DASH_PATTERNS[mark.dash]?.map((part) => part * width).join(" ") ?? "none",
    "data-mark": mark.name ?? mark.shape,
  };
}
