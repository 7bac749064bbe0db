// The Play bar, its keys and its clock. A position counts frames; `steps` says which step of the
// descent each frame shows, since a long run keeps only some. A single step to any other
// is asked of the server.

import { button, element, write } from "../mount.js";

const FRAMES_A_SECOND = 8;
const CALM_FRAMES_A_SECOND = 2;
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const KEY_HELP = "Space plays and pauses; ← and → step; Home and End go to either end";

const wantsCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Transport {
  /** Play and its slider go in `bar`, and the finer controls in `tools`. */
  constructor(bar, tools, onMove) {
    this.onMove = onMove;
    this.steps = [0];
    this.position = 0;
    this.toggle = button(bar, "Play", () => this.playOrPause(), { title: KEY_HELP });
    this.toggle.className = "slopewise-play";
    button(tools, "‹", () => this.move(-1), { "aria-label": "Back", title: "One step back (←)" });
    button(tools, "›", () => this.move(1), { "aria-label": "Forward", title: "One step on (→)" });
    this.range = element("input", "", bar, { type: "range", min: 0, "aria-label": "Step" });
    this.range.addEventListener("input", () => this.seek(this.nearest(this.range.valueAsNumber)));
    this.count = element("span", "slopewise-count", bar);
    this.speed = element("select", "", tools, { "aria-label": "Speed", title: "Speed" });
    for (const speed of SPEEDS) this.speed.add(new Option(`${speed}×`, speed, false, speed === 1));
  }

  get last() {
    return this.steps.length - 1;
  }

  get step() {
    return this.steps[Math.floor(this.position)];
  }

  get place() {
    return `Step ${[this.step, this.steps.at(-1)].map((n) => n.toLocaleString("en-GB")).join(" of ")}`;
  }

  load(steps, rewind) {
    const [step, between] = this.wanted ? [this.wanted, 0] : [this.step, this.position % 1];
    this.steps = steps;
    this.range.max = steps.at(-1);
    this.count.style.minWidth = `${2 * steps.at(-1).toLocaleString("en-GB").length + 7}ch`;
    if (rewind || steps.includes(step)) this.wanted = undefined;
    this.goTo(rewind ? 0 : this.nearest(step) + between);
  }

  nearest(step) {
    const gaps = this.steps.map((kept) => Math.abs(kept - step));
    return gaps.indexOf(Math.min(...gaps));
  }

  goTo(position) {
    this.position = Math.max(0, Math.min(position, this.last));
    const { step } = this;
    if (this.range.valueAsNumber !== step) this.range.value = step;
    write(this.count, this.place);
    this.onMove(this.position);
  }

  seek(frame) {
    this.wanted = undefined;
    this.stop();
    this.goTo(frame);
  }

  move(by) {
    const step = Math.max(0, Math.min((this.wanted ?? this.step) + by, this.steps.at(-1)));
    if (this.steps.includes(step)) return this.seek(this.steps.indexOf(step));
    if (!this.ask) return this.seek(Math.floor(this.position) + by);
    this.stop();
    this.wanted = step;
    return this.ask(step);
  }

  /** For a run that the user did not start with Play. With reduced motion it shows how it ends. */
  playFromStart() {
    this.seek(wantsCalm() ? this.last : 0);
    if (!wantsCalm()) this.playOrPause();
  }

  playOrPause() {
    if (this.request) return this.move(0);
    if (this.position >= this.last) this.goTo(0);
    write(this.toggle, "Pause");
    const [pace, glides] = wantsCalm() ? [CALM_FRAMES_A_SECOND, false] : [FRAMES_A_SECOND, true];
    let before;
    let owed = 0; // the part of a frame that is due and not yet shown
    const tick = (now) => {
      // A tab that was in the background carries on from where it was.
      const seconds = Math.min(now - (before ?? now), 250) / 1000;
      before = now;
      this.request = requestAnimationFrame(tick);
      owed += seconds * pace * this.speed.value;
      const frames = glides ? owed : Math.floor(owed);
      owed -= frames;
      this.goTo(this.position + frames);
      if (this.position >= this.last) this.stop();
    };
    this.request = requestAnimationFrame(tick);
    return undefined;
  }

  stop() {
    cancelAnimationFrame(this.request);
    this.request = undefined;
    write(this.toggle, "Play");
  }

  press(event) {
    const { key, target } = event;
    if (key === " " && target.matches("button")) return;
    const actions = {
      " ": () => this.playOrPause(),
      ArrowLeft: () => this.move(-1),
      ArrowRight: () => this.move(1),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
    };
    if (target === this.range) {
      Object.assign(actions, { ArrowDown: actions.ArrowLeft, ArrowUp: actions.ArrowRight });
    }
    if (!actions[key]) return;
    event.preventDefault();
    actions[key]();
  }
}
