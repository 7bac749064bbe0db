// The Play bar, its keys and its clock. A position counts frames; `steps` says which step of the
// descent each frame shows, since a long run keeps only some.

import { element, write } from "../mount.js";

const FRAMES_A_SECOND = 8;
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const KEY_HELP = "Space plays and pauses; ← and → step; Home and End go to either end";

export class Transport {
  constructor(parent, onMove) {
    this.onMove = onMove;
    this.steps = [0];
    this.position = 0;
    const bar = element("div", "slopewise-bar", parent, { role: "group", "aria-label": "Playback" });
    this.toggle = button(bar, "Play", () => this.playOrPause(), { title: KEY_HELP });
    this.toggle.className = "slopewise-play";
    button(bar, "‹", () => this.move(-1), { "aria-label": "Back", title: "One step back (←)" });
    button(bar, "›", () => this.move(1), { "aria-label": "Forward", title: "One step on (→)" });
    write(element("span", "", bar, { "aria-hidden": "true" }), "Step");
    this.range = element("input", "", bar, { type: "range", min: 0, "aria-label": "Step" });
    this.range.addEventListener("input", () => this.seek(this.nearest(this.range.valueAsNumber)));
    this.count = element("span", "slopewise-count", bar);
    this.speed = element("select", "", bar, { "aria-label": "Speed", title: "Speed" });
    for (const speed of SPEEDS) this.speed.add(new Option(`${speed}×`, speed, false, speed === 1));
  }

  get last() {
    return this.steps.length - 1;
  }

  load(steps, rewind) {
    this.steps = steps;
    this.range.max = steps.at(-1);
    this.count.style.minWidth = `${2 * steps.at(-1).toLocaleString("en-GB").length + 3}ch`;
    this.goTo(rewind ? 0 : this.position);
  }

  nearest(step) {
    const gaps = this.steps.map((kept) => Math.abs(kept - step));
    return gaps.indexOf(Math.min(...gaps));
  }

  goTo(position) {
    this.position = Math.max(0, Math.min(position, this.last));
    const step = this.steps[Math.floor(this.position)];
    if (this.range.valueAsNumber !== step) this.range.value = step;
    write(this.count, [step, this.steps.at(-1)].map((n) => n.toLocaleString("en-GB")).join(" of "));
    this.onMove(this.position);
  }

  seek(frame) {
    this.stop();
    this.goTo(frame);
  }

  move(frames) {
    this.seek(Math.floor(this.position) + frames);
  }

  playFromStart() {
    this.seek(0);
    this.playOrPause();
  }

  playOrPause() {
    if (this.request) return this.move(0);
    if (this.position >= this.last) this.goTo(0);
    write(this.toggle, "Pause");
    let before;
    const tick = (now) => {
      // A tab that was in the background carries on from where it was.
      const seconds = Math.min(now - (before ?? now), 250) / 1000;
      before = now;
      this.request = requestAnimationFrame(tick);
      this.goTo(this.position + seconds * FRAMES_A_SECOND * this.speed.value);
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

function button(parent, text, action, attributes) {
  const made = element("button", "", parent, { type: "button", ...attributes });
  write(made, text);
  made.addEventListener("click", action);
  return made;
}
