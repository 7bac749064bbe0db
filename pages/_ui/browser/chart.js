// A plotly chart that is redrawn only when its figure, size or theme changes, and that keeps its
// overlays in place as it is turned, zoomed and resized.

import { cameraOf, onSceneRender, projectionOf, purge } from "./internals.js";
import { dressed, lookOf, sized } from "./look.js";
import { element } from "./mount.js";
import { Overlay, inside } from "./overlay.js";

// On the window, since a component's script is run afresh on each visit to its page.
const cameras = (window.slopewiseCameras ??= new Map());

export class Chart {
  /** A chart with a `name` keeps its camera while the user visits other pages. */
  constructor(parent, Plotly, name) {
    this.Plotly = Plotly;
    this.name = name;
    // plotly's own button goes back to the axes of the first figure that the chart ever showed.
    const reset = { name: "Reset axes", icon: Plotly.Icons.home, click: () => this.reset() };
    this.resetButton = { modeBarButtons: [[reset]] };
    this.box = element("div", "slopewise-chart", parent);
    this.plot = element("div", "slopewise-plot", this.box);
    this.overlays = [];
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
    return this.refresh();
  }

  refresh() {
    this.queue = this.queue.then(() => this.redraw()).catch(reportError);
    return this.queue;
  }

  async redraw() {
    const [width, height] = [this.box.clientWidth, this.box.clientHeight];
    if (!this.figure || !width || !height) return;
    this.look = lookOf(this.box);
    this.width = width;
    const wanted = JSON.stringify([this.figure, this.look, width, height]);
    if (wanted === this.drawn) return;
    const { data, layout } = dressed(this.figure, this.look);
    if (layout.scene) layout.scene.camera = this.camera() ?? layout.scene.camera;
    else if (cameraOf(this.plot)) purge(this.Plotly, this.plot); // it was 3-D, and is now flat
    const fresh = !this.plot.on;
    const config = { ...this.figure.config, ...(this.figure.resettable && this.resetButton) };
    await this.Plotly.react(this.plot, data, sized(layout, width, height), config);
    this.drawn = wanted;
    const follow = () => this.overlays.forEach((overlay) => overlay.draw());
    if (fresh) ["plotly_afterplot", "plotly_relayout"].forEach((name) => this.plot.on(name, follow));
    onSceneRender(this.plot, follow);
    follow();
  }

  camera() {
    return cameraOf(this.plot) ?? cameras.get(this.name);
  }

  reset() {
    this.queue = this.queue.then(() => {
      cameras.delete(this.name);
      purge(this.Plotly, this.plot);
      this.drawn = undefined;
    });
    return this.refresh();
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
      if (down.button !== 0 || down.target.closest(".modebar")) return;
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
    if (this.name) cameras.set(this.name, this.camera());
    this.queue = this.queue.then(() => purge(this.Plotly, this.plot));
  }
}
