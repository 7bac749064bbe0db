// The playground: a sheet of points with a line to drag, beside the contours of RSS.
//
// What is being dragged lives here, so it never waits for the server. The best line, R², leverage
// and the contours are the server's, and arrive as it answers.

import { Chart } from "../chart/chart.js";
import { button, component, element, write } from "../mount.js";
import { follow } from "./drag.js";
import { Courier } from "./courier.js";
import { bowlMarks, sheetMarks } from "./marks.js";
import { Scores } from "./scores.js";
import { BowlTool, LineTool, PointTool } from "./tools.js";

class Playground {
  constructor(root) {
    this.box = element("div", "slopewise-playground", root, { "aria-busy": "true" });
    this.scores = new Scores(this.box);
    this.sheet = this.addChart("sheet", "application");
    this.bowl = this.addChart("bowl", "figure");
    this.overlays = [this.sheet.addOverlay(), this.bowl.addOverlay()];
    this.courier = new Courier(() => ({ sheet: this.data.sheet, ...this.news }));
    this.tools = { line: new LineTool(this), points: new PointTool(this) };
    this.addFooter();
    follow(this.sheet, () => this.tool, () => this.commit());
    const bowlTool = new BowlTool(this);
    follow(this.bowl, () => this.data?.tool === "line" && bowlTool, () => this.commit());
    this.sheet.box.tabIndex = 0;
    this.sheet.box.addEventListener("keydown", (event) => this.press(event));
    this.sheet.box.addEventListener("keyup", () => this.commit());
    this.sheet.box.addEventListener("blur", () => this.commit());
    this.bowl.describe({ name: "Contours of RSS over every slope and height" });
    // Squares are square in pixels, so a new size needs new marks.
    this.sheet.onMove = () => this.draw();
  }

  addChart(name, role) {
    const chart = new Chart(this.box, name);
    chart.keepsShape = true;
    chart.box.dataset.view = name;
    chart.box.setAttribute("role", role);
    return chart;
  }

  addFooter() {
    const footer = element("div", "slopewise-playground-footer", this.box);
    this.hint = element("span", "", footer);
    const add = (label, act) =>
      button(footer, label, () => {
        act();
        this.commit();
        this.sheet.box.focus({ preventScroll: true });
      });
    this.adder = add("Add a point", () => this.tools.points.add());
    this.remover = add("Delete point", () => this.tools.points.remove());
  }

  get tool() {
    return this.tools[this.data?.tool];
  }

  async update(data, send) {
    const isNewSheet = data.sheet !== this.data?.sheet;
    this.data = data;
    if (this.courier.received(data.seen, send, isNewSheet)) {
      this.line = data.line;
      this.changes = { ...data.changes };
      this.points = new Map(data.points);
      this.news = { changes: {} }; // only this is sent, so that a move cannot undo a Reset before it
    }
    if (isNewSheet || !this.points.has(this.selected)) this.selected = undefined;
    this.sheet.describe({ name: `Points and line. ${this.tool.hint}` });
    write(this.hint, this.tool.hint);
    await Promise.all([this.sheet.show(data.figures.sheet), this.bowl.show(data.figures.bowl)]);
    this.draw();
  }

  setLine(line) {
    this.line = this.news.line = line;
    this.changed();
  }

  /** With no `point` it is deleted. */
  setPoint(number, point) {
    this.changes[number] = this.news.changes[number] = point ?? null;
    if (point) this.points.set(number, point);
    else this.points.delete(number);
    this.courier.stream();
    this.changed();
  }

  changed() {
    this.courier.hold();
    this.draw();
  }

  commit() {
    this.courier.commit();
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = event.shiftKey ? 0.001 : 0.01; // as a share of an axis
    if (this.tool?.press(event.key.toLowerCase(), step)) event.preventDefault();
  }

  draw() {
    if (!this.sheet.projection()) return;
    this.overlays[0].draw(sheetMarks(this));
    this.overlays[1].draw(bowlMarks(this));
    this.scores.show(this);
    this.adder.hidden = this.remover.hidden = this.data.tool !== "points";
    this.adder.disabled = this.points.size >= this.data.most;
    this.remover.disabled = this.selected === undefined;
    this.box.setAttribute("aria-busy", String(!this.courier.isSettled));
  }

  destroy() {
    this.courier.stop();
    this.sheet.destroy();
    this.bowl.destroy();
  }
}

export default component(Playground);
