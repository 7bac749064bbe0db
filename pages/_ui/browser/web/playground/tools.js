// What a pointer or a key does. A drag is called once with no change, as it takes hold.

import { confined, extentOf, handlesOf, heightAt, inWindow, pixelOf, pixelsApart, placeOf } from "./geometry.js";

const ARROW_KEYS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] };

export class LineTool {
  hint = "Drag a handle to tilt the line, or the line to lift it. Keys: ↑ ↓ lift, ← → tilt, Shift for small steps.";

  constructor(playground) {
    this.playground = playground;
  }

  grab(point, reach) {
    const { sheet, line, data } = this.playground;
    const handles = handlesOf(line, data.window);
    const held = handles.findIndex((handle) => pixelsApart(sheet, handle, point) < 1.3 * reach);
    if (held >= 0) return (change) => change && this.tilt(handles[held], handles[1 - held], change);
    const [a, b, c] = [...handles, point].map((each) => pixelOf(sheet, each));
    const across = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    if (Math.abs(across) >= reach * Math.hypot(b[0] - a[0], b[1] - a[1])) return undefined;
    return (change) => change && this.carry(line.slope, [point[0], heightAt(line, point[0])], change);
  }

  tilt([x, y], anchor, change) {
    const to = confined(y + change[1], this.playground.data.window.y);
    this.through(anchor, (to - anchor[1]) / (x - anchor[0]));
  }

  carry(slope, [x, y], change) {
    const to = inWindow([x + change[0], y + change[1]], this.playground.data.window);
    this.through(to, slope);
  }

  through([x, y], slope) {
    const { pivot } = this.playground.line;
    this.playground.setLine({ pivot, slope, height: y + slope * (pivot - x) });
  }

  press(key, step) {
    if (!ARROW_KEYS[key]) return false;
    const { line, data } = this.playground;
    const [tilt, lift] = ARROW_KEYS[key];
    this.playground.setLine({
      pivot: line.pivot,
      slope: line.slope + (tilt * step * extentOf(data.window.slopes)) / 2,
      height: confined(line.height + lift * step * extentOf(data.window.y), data.window.y),
    });
    return true;
  }
}

/** The same line, as a place on the contours. */
export class BowlTool {
  constructor(playground) {
    this.playground = playground;
  }

  grab(point, reach) {
    const { bowl, line, data } = this.playground;
    const from = placeOf(line, data.window);
    if (pixelsApart(bowl, from, point) >= 1.3 * reach) return undefined;
    return (change) => change && this.tap([from[0] + change[0], from[1] + change[1]]);
  }

  tap([slope, height]) {
    const { pivot, slopes, y } = this.playground.data.window;
    this.playground.setLine({ pivot, slope: confined(slope, slopes), height: confined(height, y) });
  }
}

export class PointTool {
  hint = "Drag a point, or click a space to add one. Keys: N and P choose a point, arrows move it, A adds, Delete removes.";

  constructor(playground) {
    this.playground = playground;
  }

  grab(point, reach) {
    const { sheet, points } = this.playground;
    let [nearest, least] = [undefined, reach];
    for (const [number, each] of points) {
      const distance = pixelsApart(sheet, each, point);
      if (distance < least) [nearest, least] = [number, distance];
    }
    if (nearest === undefined) return undefined;
    const from = points.get(nearest);
    return (change) => (change ? this.move(nearest, from, change) : this.select(nearest));
  }

  tap(point) {
    const { points, changes, data } = this.playground;
    if (points.size >= data.most) return;
    // Past the deleted ones too, so that a number always means the same point.
    const number = Math.max(data.last, ...Object.keys(changes)) + 1;
    this.playground.selected = number;
    this.playground.setPoint(number, point);
  }

  /** Beside the chosen point, or in the middle, ready to be moved into place. */
  add() {
    const { points, selected, data } = this.playground;
    const { x, y } = data.window;
    const beside = points.get(selected) ?? [x, y].map(([low, high]) => (low + high) / 2);
    const next = beside[0] + 0.05 * extentOf(x);
    this.tap([next < x[1] ? next : x[0] + 0.05 * extentOf(x), beside[1]]);
  }

  remove() {
    const { selected } = this.playground;
    if (selected === undefined) return;
    this.playground.selected = undefined;
    this.playground.setPoint(selected);
  }

  move(number, [x, y], change) {
    const { window } = this.playground.data;
    this.playground.setPoint(number, inWindow([x + change[0], y + change[1]], window));
  }

  select(number) {
    this.playground.selected = number;
    this.playground.draw();
  }

  /** To the next point to the right, or to the left, and round again. */
  step(direction) {
    const { points, selected } = this.playground;
    const order = [...points.keys()].toSorted((a, b) => direction * (points.get(a)[0] - points.get(b)[0] || a - b));
    this.select(order[(order.indexOf(selected) + 1) % order.length]);
  }

  press(key, step) {
    const { points, selected, data } = this.playground;
    if (key === "a") this.add();
    else if (key === "delete" || key === "backspace") this.remove();
    else if (key === "n" || key === "p") this.step(key === "n" ? 1 : -1);
    else if (!ARROW_KEYS[key]) return false;
    else if (selected === undefined) this.step(1);
    else {
      const sizes = [data.window.x, data.window.y].map(extentOf);
      this.move(selected, points.get(selected), ARROW_KEYS[key].map((way, i) => way * step * sizes[i]));
    }
    return true;
  }
}
