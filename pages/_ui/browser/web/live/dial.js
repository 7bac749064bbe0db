// A slider that moves its pictures while it is dragged, and tells the server when it is let go.

import { button, component, element, markPage, write } from "../mount.js";
import { hasFrame, hasReel, setPosition } from "./dials.js";

const MILLISECONDS_A_STOP = 450;

class Dial {
  constructor(root) {
    this.box = element("div", "slopewise-dial slopewise-bar", root);
    this.toggle = button(this.box, "Play", () => (this.timer ? this.commit() : this.play()));
    this.toggle.className = "slopewise-play";
    this.label = element("span", "", this.box, { "aria-hidden": "true" });
    this.range = element("input", "", this.box, { type: "range", min: 0 });
    this.text = element("strong", "slopewise-count", this.box);
    this.sent = [];
    this.range.addEventListener("input", () => {
      this.stop();
      this.goTo(this.range.valueAsNumber);
    });
    this.range.addEventListener("pointerdown", () => (this.isHeld = true));
    this.range.addEventListener("change", () => this.isHeld || this.commit());
    this.listening = new AbortController();
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, () => this.isHeld && this.commit(), { signal: this.listening.signal });
    }
    // Another button acts on the value on show, so Play stops there and the server hears it first.
    const pause = ({ target }) => this.timer && !this.box.contains(target) && target.closest("button") && this.commit();
    addEventListener("click", pause, { capture: true, signal: this.listening.signal });
  }

  /** `stops` holds each value with its text. `seen` names the last move that the server has had. */
  update({ name, label, stops, value, seen, plays }, _trigger, send) {
    const isAnswer = seen !== this.seen;
    const isOvertaken = this.sent.includes(seen) && seen !== this.sent.at(-1);
    Object.assign(this, { name, seen, send });
    if (this.isHeld || isOvertaken || (this.timer && isAnswer)) return;
    this.stop();
    Object.assign(this, { stops, told: value, drawnFor: value });
    write(this.label, label);
    this.range.setAttribute("aria-label", label);
    this.range.max = stops.length - 1;
    this.toggle.hidden = !plays;
    this.text.style.minWidth = `${Math.max(...stops.map(([, text]) => text.length))}ch`;
    this.goTo(stops.findIndex(([each]) => each === value));
  }

  goTo(index) {
    const [value, text] = this.stops[index];
    this.value = value;
    this.range.value = index;
    this.range.setAttribute("aria-valuetext", text);
    write(this.text, text);
    markPage("dial-ahead", this, value !== this.drawnFor);
    setPosition(this.name, value);
  }

  commit() {
    this.stop();
    this.isHeld = false;
    if (this.value === this.told) return;
    this.told = this.value;
    this.sent.push(`${Math.random()}`);
    // As state, which goes with every later message too: a click can cut short the run of this one.
    this.send("moved", { value: this.value, id: this.sent.at(-1) });
  }

  play() {
    const last = this.stops.length - 1;
    if (this.range.valueAsNumber === last) this.goTo(0);
    write(this.toggle, "Pause");
    this.timer = setInterval(() => {
      if (!hasReel(this.name)) return;
      const later = (stop, i) => i > this.range.valueAsNumber && (i === last || hasFrame(this.name, stop[0]));
      this.goTo(this.stops.findIndex(later));
      if (this.range.valueAsNumber === last) this.commit();
    }, MILLISECONDS_A_STOP);
  }

  stop() {
    this.timer = clearInterval(this.timer);
    write(this.toggle, "Play");
  }

  destroy() {
    this.stop();
    this.listening.abort();
    markPage("dial-ahead", this, false);
    setPosition(this.name, undefined);
  }
}

export default component(Dial);
