// A plotly chart that is redrawn only when its figure, size or theme changes, and that keeps its
// overlays in place as it is turned, zoomed and resized.

import { element } from "../mount.js";
import { cameraOf, onSceneRender, projectionOf, purge, rangesOf } from "./internals.js";
import { loadPlotly } from "./loader.js";
import { dressed, lookOf, sized } from "./look.js";
import { Overlay, inside } from "./overlay.js";
import { Tools } from "./tools.js";
import { inTurn } from "./turns.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const turnedCameras = new Map();

export class Chart {
  /** The `name` is that of its saved pictures, and keeps its camera during a visit to another page. */
  constructor(parent, name) {
    this.name = name;
    this.box = element("div", "slopewise-chart", parent, { role: "figure", "aria-busy": "true" });
    this.plot = element("div", "slopewise-plot", this.box, { role: "img" });
    this.tools = new Tools(this);
    this.overlays = [];
    this.listeners = {}; // for plotly's events, by name
    this.look = lookOf(this.box);
    this.queue = Promise.resolve();
    this.observer = new ResizeObserver(() => this.refresh());
    this.observer.observe(this.box);
    // This one's width follows --slopewise-scale, so a change of scale is noticed as a resize.
    this.observer.observe(element("span", "slopewise-ruler", this.box));
  }

  addOverlay() {
    this.overlays.push(new Overlay(this));
    return this.overlays.at(-1);
  }

  /** `figure` is plotly's {data, layout, config}; the promise is kept once it is on screen. */
  show(figure) {
    this.figure = figure;
    this.describe();
    return this.refresh();
  }

  /** The figure's {name, summary}, unless `describe` has been given better. */
  words() {
    return { ...this.figure?.layout.meta, ...this.ownWords };
  }

  /** Tells a screen reader what is on show. Marks that move over the figure may need `words` of their own. */
  describe(words = this.ownWords) {
    this.ownWords = words;
    const { name = "Chart", summary = name } = this.words();
    this.box.setAttribute("aria-label", name);
    this.plot.setAttribute("aria-label", summary);
  }

  refresh() {
    const latest = this.queue.then(() => this.redraw()).catch(reportError);
    this.box.setAttribute("aria-busy", "true");
    latest.then(() => this.queue === latest && this.box.setAttribute("aria-busy", "false"));
    return (this.queue = latest);
  }

  async redraw() {
    this.Plotly = await loadPlotly();
    await (this.drawn ? this.draw() : inTurn(() => this.draw()));
  }

  async draw() {
    const [figure, width, height] = [this.figure, this.box.clientWidth, this.box.clientHeight];
    if (!figure || !width || !height) return;
    Object.assign(this, { width, height, look: lookOf(this.box) });
    const wanted = JSON.stringify([figure, this.look, width, height]);
    if (wanted === this.drawn) return;
    const { data, layout } = dressed(figure, this.look);
    if (layout.scene) layout.scene.camera = this.turnedCamera() ?? layout.scene.camera;
    else if (cameraOf(this.plot)) purge(this.Plotly, this.plot); // it was 3-D, and is now flat
    const fresh = !this.plot.on;
    await this.Plotly.react(this.plot, data, sized(layout, width, height, this.look), { ...CONFIG, ...figure.config });
    this.drawn = wanted;
    this.usualCamera = figure.layout.scene?.camera;
    this.tools.suit(figure);
    const follow = () => {
      this.overlays.forEach((overlay) => overlay.draw());
      this.onMove?.();
    };
    const listeners = { plotly_afterplot: follow, plotly_relayout: follow, ...this.listeners };
    if (fresh) Object.entries(listeners).forEach((listener) => this.plot.on(...listener));
    onSceneRender(this.plot, follow);
    follow();
  }

  /** Nothing unless the user has moved it, so that each new figure can choose its own. */
  turnedCamera() {
    const camera = cameraOf(this.plot);
    if (!camera) return turnedCameras.get(this.name);
    const gaps = ["eye", "center"].flatMap((part) =>
      [..."xyz"].map((axis) => Math.abs(camera[part][axis] - (this.usualCamera?.[part]?.[axis] ?? 0))),
    );
    return Math.max(...gaps) > 1e-3 ? camera : undefined;
  }

  reset() {
    this.queue = this.queue.then(() => {
      turnedCameras.delete(this.name);
      purge(this.Plotly, this.plot);
      this.drawn = undefined;
    });
    return this.refresh();
  }

  /** As it is turned, zoomed and marked now, with every point in SVG. */
  copyInto(parent) {
    const copy = new Chart(parent);
    const layout = { ...this.figure.layout };
    if (layout.scene) layout.scene = { ...layout.scene, camera: cameraOf(this.plot) };
    for (const [axis, range] of rangesOf(this.plot)) layout[axis] = { ...layout[axis], range };
    const data = this.figure.data.map((trace) => ({ ...trace, type: trace.type.replace(/gl$/, "") }));
    copy.figure = { data, layout };
    for (const { marks } of this.overlays) copy.addOverlay().draw(marks);
    return copy;
  }

  projection() {
    return projectionOf(this.plot);
  }

  /** The data coordinates under a pointer event on a flat chart. */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.box.getBoundingClientRect();
    return this.projection()?.toData?.([clientX - left, clientY - top]);
  }

  holds(point) {
    const projection = this.projection();
    return !projection || inside(projection.toUnit(point));
  }

  /** Calls `listener` with the point of a click inside the axes; a drag is left to plotly. */
  onClick(listener) {
    this.box.addEventListener("pointerdown", (down) => {
      if (down.button !== 0) return;
      const finished = new AbortController();
      const finish = (up) => {
        finished.abort();
        const moved = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY);
        const point = this.pointAt(down);
        if (up.type === "pointerup" && moved < 5 && point && this.holds(point)) listener(point);
      };
      for (const name of ["pointerup", "pointercancel"]) {
        window.addEventListener(name, finish, { signal: finished.signal });
      }
    });
  }

  destroy() {
    this.observer.disconnect();
    this.figure = undefined;
    if (this.name) turnedCameras.set(this.name, this.turnedCamera());
    this.queue = this.queue.then(() => this.Plotly && purge(this.Plotly, this.plot));
  }
}
