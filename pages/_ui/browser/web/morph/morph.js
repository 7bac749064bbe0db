// A still chart with marks that move over it, a gauge that follows them, Play and a scrubber.
// It may also have places, each with a button that takes the marks there.

import { Chart } from "../chart/chart.js";
import { button, component, element, write } from "../mount.js";
import { marksAt } from "./tracks.js";

const PAUSE_AT_START_MS = 700;
const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

class Morph {
  constructor(root) {
    this.root = root;
    root.classList.add("slopewise-morph");
    root.setAttribute("role", "group");
    this.chart = new Chart(root);
    this.chart.keepsShape = true;
    this.chart.box.classList.add("slopewise-figure");
    this.overlay = this.chart.addOverlay();
    this.chart.onMove = () => this.draw();
    this.gauge = element("div", "slopewise-gauge", root);
    [this.filled, this.rest] = [0, 1].map(() => element("span", "", this.gauge));
    const bar = element("div", "slopewise-bar", root);
    this.button = button(bar, "Play", () => (this.frame ? this.stop() : this.play()), { class: "slopewise-play" });
    this.scrubber = element("input", "", bar, { type: "range", min: 0 });
    this.scrubber.addEventListener("input", () => {
      this.halt();
      this.go(this.scrubber.value / this.scrubber.max);
    });
    this.places = element("span", "slopewise-places", bar);
    this.words = element("span", "slopewise-morph-words", bar);
    this.status = element("span", "slopewise-morph-status", root, { role: "status" });
    this.moment = 1;
  }

  update(morph, send) {
    const isFirst = !this.morph;
    const isAnother = morph.name !== this.morph?.name;
    const hasMoved = morph.place && (isAnother || morph.place !== this.morph.place);
    this.morph = morph;
    this.send = send;
    if (isFirst) this.addPlaces();
    this.root.setAttribute("aria-label", morph.name);
    this.scrubber.setAttribute("aria-label", morph.name);
    this.scrubber.max = morph.stops.length - 1;
    this.chart.name = morph.key;
    this.chart.box.style.setProperty("--height", morph.content.layout.height);
    const shown = this.chart.show(morph.content);
    this.draw();
    if (isFirst && morph.plays && !wantsStillness()) {
      this.go(0);
      shown.then(() => this.root.isConnected && this.play());
    }
    if (hasMoved) {
      // Going back from the last picture's place would give away a lesson's next answer.
      if (isAnother) {
        this.halt();
        this.go(0);
      }
      shown.then(() => this.root.isConnected && this.visit(this.morph.place));
    }
  }

  addPlaces() {
    for (const [name, [words]] of Object.entries(this.morph.places)) {
      const choose = () => {
        this.morph.place = name;
        this.visit(name);
        this.send("place", name);
      };
      button(this.places, words, choose, { "data-place": name });
    }
  }

  visit(name) {
    const [, moment] = this.morph.places[name];
    if (moment !== this.moment) this.travel(moment, this.morph.seconds / 2);
  }

  /** With reduced motion, each press jumps to the other end. */
  play() {
    const isOver = this.moment === 1;
    if (isOver) this.go(0);
    const to = isOver && wantsStillness() ? 0 : 1;
    this.travel(to, this.morph.seconds, this.moment ? 0 : PAUSE_AT_START_MS);
  }

  /** Moves to a moment, at the pace that would take `seconds` from end to end. */
  travel(to, seconds, pause = 0) {
    this.halt();
    if (wantsStillness()) {
      this.go(to);
      this.stop();
      return;
    }
    const [from, start] = [this.moment, performance.now() + pause];
    const advance = (now) => {
      const gone = Math.max(now - start, 0) / (1000 * seconds);
      this.go(to > from ? Math.min(from + gone, to) : Math.max(from - gone, to));
      if (this.moment === to) this.stop();
      else this.frame = requestAnimationFrame(advance);
    };
    write(this.button, "Pause");
    write(this.status, "");
    this.frame = requestAnimationFrame(advance);
  }

  halt() {
    cancelAnimationFrame(this.frame);
    this.frame = undefined;
    write(this.button, "Play");
  }

  stop() {
    this.halt();
    this.draw();
    write(this.status, this.scrubber.getAttribute("aria-valuetext"));
  }

  go(moment) {
    this.moment = moment;
    this.draw();
  }

  draw() {
    const { stops, tracks } = this.morph;
    const place = this.moment * (stops.length - 1);
    const { words, share, filled, rest } = stops[Math.round(place)];
    this.root.classList.toggle("slopewise-underway", this.moment < 1);
    this.scrubber.value = Math.round(place);
    // A screen reader would read out every frame.
    if (!this.frame) this.scrubber.setAttribute("aria-valuetext", [words, filled, rest].filter(Boolean).join(". "));
    for (const each of this.places.children) {
      each.setAttribute("aria-pressed", Math.abs(this.morph.places[each.dataset.place][1] - this.moment) < 0.1);
    }
    write(this.words, words);
    write(this.filled, filled);
    write(this.rest, rest);
    this.gauge.hidden = share === null;
    const [before, after] = [Math.floor, Math.ceil].map((round) => stops[round(place)].share);
    this.gauge.style.setProperty("--filled", `${100 * (before + (place % 1) * (after - before))}%`);
    const projection = this.chart.projection();
    if (projection) this.overlay.draw(tracks.flatMap((track) => marksAt(track, this.moment, projection)));
  }

  destroy() {
    this.halt();
    this.chart.destroy();
  }
}

export default component(Morph);
