// What a pointer does to a chart, by keyboard: zoom, move or turn it, and hide a series. The keys
// work while one of the chart's tools has the focus, so they add no stop to the way through a page.

import { element, write } from "../mount.js";
import { cameraOf, freeAxesOf, legendOf } from "./internals.js";
import { asTyped } from "./series.js";

const CLOSER = 0.8; // the share of an axis, or of the camera's distance, that one zoom leaves
const SHIFT = 0.1; // of an axis
const TURN = Math.PI / 18;
const STEEPEST = 1.5; // radians, just short of looking straight down
const MOVES = {
  "+": { zoom: CLOSER },
  "=": { zoom: CLOSER },
  "-": { zoom: 1 / CLOSER },
  ArrowLeft: { x: -1 },
  ArrowRight: { x: 1 },
  ArrowDown: { y: -1 },
  ArrowUp: { y: 1 },
};

export class Keys {
  constructor(chart, tools) {
    this.chart = chart;
    this.tools = tools;
    this.chosen = -1; // a place in the legend
    const note = element("div", "slopewise-keys", chart.box);
    this.help = element("div", "", note, { "aria-hidden": "true" });
    this.news = element("div", "", note, { "aria-live": "polite" });
    tools.addEventListener("keydown", (event) => this.press(event));
    tools.addEventListener("focusout", () => write(this.news, ""));
  }

  /** Offers the keys that the chart, as it is now drawn, has a use for. */
  suit({ layout, config }) {
    const { plot } = this.chart;
    const isStill = config?.staticPlot;
    this.canMove = !isStill && Boolean(layout.scene || freeAxesOf(plot).length);
    this.legend = isStill ? [] : legendOf(plot);
    const offers = [];
    if (this.canMove) offers.push(`+ and − zoom, arrows ${layout.scene ? "turn" : "move"}.`);
    if (this.legend.length) offers.push("L picks a series, H hides it.");
    write(this.help, offers.join(" "));
    this.tools.setAttribute("aria-label", ["Chart tools.", ...offers].join(" "));
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const action = this.actionFor(event.key);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation(); // the player and the Playground have their own use for the arrows
    this.chart.queue = this.chart.queue.then(action).catch(reportError);
    this.chart.refresh();
  }

  actionFor(key) {
    if (this.canMove && MOVES[key]) return () => this.move(MOVES[key]);
    if (!this.legend?.length) return undefined;
    return { l: () => this.pickNext(), h: () => this.hideOrShow() }[key.toLowerCase()];
  }

  move(move) {
    const { Plotly, plot } = this.chart;
    const camera = cameraOf(plot);
    return Plotly.relayout(plot, camera ? { "scene.camera": turned(camera, move) } : movedRanges(freeAxesOf(plot), move));
  }

  pickNext() {
    this.chosen = (this.chosen + 1) % this.legend.length;
    this.tell();
  }

  async hideOrShow() {
    const { Plotly, plot } = this.chart;
    if (!this.legend[this.chosen]) this.chosen = 0;
    const { isShown, traces } = legendOf(plot)[this.chosen];
    await Plotly.restyle(plot, { visible: isShown ? "legendonly" : true }, traces);
    this.tell();
  }

  tell() {
    const { name, isShown } = legendOf(this.chart.plot)[this.chosen];
    write(this.news, `${asTyped(name)}: ${isShown ? "shown" : "hidden"}`);
  }
}

function movedRanges(axes, { zoom = 1, ...shifts }) {
  const ranges = axes.map(({ name, ends: [low, high], toRange }) => {
    const middle = (low + high) / 2 + (shifts[name[0]] ?? 0) * SHIFT * (high - low);
    const half = (zoom * (high - low)) / 2;
    return [`${name}.range`, [toRange(middle - half), toRange(middle + half)]];
  });
  return Object.fromEntries(ranges);
}

// The eye goes round the point that it looks at.
function turned(camera, { zoom = 1, x = 0, y = 0 }) {
  const { eye, center } = camera;
  const [east, north, up] = [..."xyz"].map((axis) => eye[axis] - center[axis]);
  const distance = zoom * Math.hypot(east, north, up);
  const bearing = Math.atan2(north, east) + x * TURN;
  const slope = Math.max(-STEEPEST, Math.min(Math.atan2(up, Math.hypot(east, north)) + y * TURN, STEEPEST));
  const reach = distance * Math.cos(slope);
  return {
    ...camera,
    eye: { x: center.x + reach * Math.cos(bearing), y: center.y + reach * Math.sin(bearing), z: center.z + distance * Math.sin(slope) },
  };
}
