// The descent player: linked views, a Play bar and the numbers of the step on screen.

import { button, component, element, markPage, write } from "../mount.js";
import { Announcer } from "./announcer.js";
import { film } from "./film.js";
import { Readout } from "./readout.js";
import { Transport } from "./transport.js";
import { View } from "./view.js";

// Each `lead`, in the order of its key from 0, with the views that it shows.
const LEADS = {
  all: { title: "All four views", views: ["surface", "contours", "model", "loss"] },
  surface: { title: "Loss surface", views: ["surface", "model"] },
  contours: { title: "Contours", views: ["contours", "model"] },
  model: { title: "Model, enlarged", views: ["surface", "model"] },
  loss: { title: "Loss by step", views: ["loss", "model"] },
};
const FILES = { gif: "Save GIF", html: "Save HTML" };
const nextTask = () => new Promise((resolve) => setTimeout(resolve));
let lastCue;
let isDoorOpen = false; // outlasts a visit to another page

class Player {
  constructor(root) {
    this.box = element("div", "slopewise-player", root, {
      role: "group",
      "aria-label": "Descent player",
      tabindex: -1,
    });
    this.grid = element("div", "slopewise-views", this.box);
    this.views = new Map(LEADS.all.views.map((name) => [name, this.newView(name)]));
    const row = element("div", "slopewise-standing", this.box);
    const bar = element("div", "slopewise-bar", row, { role: "group", "aria-label": "Playback" });
    this.status = new Readout(row, "slopewise-status");
    this.tools = element("div", "slopewise-bar slopewise-more", this.box, { role: "group", "aria-label": "Views and tools" });
    this.transport = new Transport(bar, this.tools, (position) => this.show(position));
    this.door = button(bar, "Views and tools", () => this.setDoor(!isDoorOpen), { class: "slopewise-door" });
    this.addTools();
    this.addWords();
    this.setDoor(isDoorOpen);
    this.box.addEventListener("pointerup", ({ target }) => {
      if (this.grid.contains(target)) this.box.focus({ preventScroll: true });
    });
    // The keys also work while the views are on screen and nothing else has the focus.
    this.onKey = (event) => {
      const { target } = event;
      const isUnclaimed = target.contains(this.box) && this.grid.getBoundingClientRect().bottom > 100;
      if (!this.box.contains(target) && !isUnclaimed) return;
      const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || target.matches("select"));
      if (!isPlain) return;
      // A digit counts only with the focus in the player, so that speech input cannot set one off.
      const lead = this.box.contains(target) && /^\d$/.test(event.key) && Object.keys(LEADS)[event.key];
      if (lead) this.choose(lead);
      else this.transport.press(event);
    };
    document.addEventListener("keydown", this.onKey);
    // A lesson or a message above the player takes its height from the views, not from the bar.
    const page = root.closest("[data-testid=stMainBlockContainer]") ?? document.body;
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.fitBelow(page)));
    this.observer.observe(page);
    this.fitBelow(page);
  }

  addTools() {
    this.leads = element("select", "", this.tools, { "aria-label": "View", title: "View (keys 0 to 4)" });
    for (const [lead, { title }] of Object.entries(LEADS)) this.leads.add(new Option(title, lead));
    this.leads.addEventListener("change", () => this.choose(this.leads.value));
    this.use = button(this.tools, "", () => this.send("use", this.transport.step), {
      title: "Give this step’s coefficients to Predict and Residuals",
    });
    this.savers = Object.entries(FILES).map(([kind, label]) =>
      button(this.tools, label, ({ target }) => this.save(kind, target)),
    );
  }

  addWords() {
    this.coefficients = new Readout(this.tools, "slopewise-coefficients");
    const words = element("div", "slopewise-reading", this.box);
    this.guide = element("div", "slopewise-guide", words);
    this.verdict = element("div", "slopewise-verdict", words);
    this.verdictParts = ["strong", "span"].map((tag) => element(tag, "", this.verdict));
    this.rule = new Readout(words, "slopewise-rule");
    this.announcer = new Announcer(this.box, () => this.describe());
  }

  /** Puts where the run stands into each chart's sentence, and returns it with any verdict. */
  describe() {
    const lines = this.status.linesAt(this.transport.position).map(({ text }) => text);
    const standing = `${[this.transport.place, ...lines].join(". ")}.`;
    for (const view of this.shown) view.describe(standing);
    return this.hasEnded ? `${standing} ${this.verdict.textContent}` : standing;
  }

  setDoor(isOpen) {
    isDoorOpen = isOpen;
    this.door.setAttribute("aria-expanded", isOpen);
    for (const part of [this.tools, this.rule.box]) part.hidden = !isOpen;
    if (isOpen && this.isBrief) this.send("open", true);
  }

  /** Whether the server has sent only what shows with the door shut. */
  get isBrief() {
    return this.playback?.rule.length === 0;
  }

  // The button is not disabled meanwhile, as that would take the keyboard's focus from it.
  async save(kind, pressed) {
    if (pressed.textContent !== FILES[kind]) return;
    write(pressed, "Wait…");
    try {
      this.send("save", { kind, ...(kind === "gif" && (await film(this))) });
    } finally {
      write(pressed, FILES[kind]);
    }
  }

  get hasEnded() {
    return this.transport.position >= this.transport.last;
  }

  get shown() {
    return LEADS[this.lead].views.map((name) => this.views.get(name));
  }

  fitBelow(page) {
    const above = this.box.getBoundingClientRect().top - page.getBoundingClientRect().top;
    this.box.style.setProperty("--above", `${Math.round(above)}px`);
  }

  async update(playback, send) {
    this.send = send;
    for (const each of [this.use, ...this.savers]) each.hidden = !send;
    write(this.guide, playback.guide);
    write(this.use, playback.use);
    this.transport.ask = send && ((step) => send("step", step));
    const { title, text, tone } = playback.verdict;
    [`${title} `, text].forEach((part, i) => write(this.verdictParts[i], part));
    this.box.dataset.tone = tone;
    this.box.toggleAttribute("data-race", playback.status.length > 1);
    for (const view of playback.views) this.views.get(view.name).update(view);
    // The server's word counts when it changes, so that a slow reply cannot undo a later key.
    if (playback.lead !== this.playback?.lead) this.arrange(playback.lead);
    for (const part of ["status", "coefficients", "rule"]) this[part].update(playback[part]);
    if (this.playback?.cue && !playback.cue) this.transport.stop(); // a lesson’s next question waits
    this.transport.load(playback.steps, playback.story !== this.playback?.story);
    this.playback = playback;
    this.setDoor(isDoorOpen);
    await this.draw();
  }

  /** One chart a task, so that the page answers in between. The model is the quickest, and is first. */
  async draw() {
    const turn = (this.turn = Symbol());
    this.box.setAttribute("aria-busy", "true");
    /* oxlint-disable no-await-in-loop -- they take turns on purpose */
    for (const view of this.shown.toReversed()) {
      await nextTask();
      if (this.turn !== turn) return;
      await view.draw();
    }
    if (this.turn !== turn) return;
    this.show(this.transport.position);
    const { cue } = this.playback;
    if (cue && cue !== lastCue) {
      this.grid.scrollIntoView({ block: "nearest" });
      this.transport.playFromStart();
    }
    lastCue = cue;
    this.box.setAttribute("aria-busy", "false");
  }

  choose(lead) {
    this.send?.("lead", lead);
    if (this.isBrief) return; // the answer brings the view
    this.arrange(lead);
    this.draw();
  }

  arrange(lead) {
    this.lead = this.leads.value = this.grid.dataset.lead = lead;
    for (const view of this.views.values()) view.figure.hidden = !this.shown.includes(view);
  }

  newView(name) {
    const view = new View(this.grid, name);
    view.chart.onClick((point) => view.clickable && this.send("start", point));
    return view;
  }

  show(position) {
    for (const part of [...this.shown, this.status, this.coefficients, this.rule]) part.show(position);
    if (this.box.hasAttribute("data-ended") && !this.hasEnded) this.announcer.forget();
    this.box.toggleAttribute("data-ended", this.hasEnded);
    markPage("run-ended", this, this.hasEnded);
    this.announcer.moved();
  }

  destroy() {
    this.turn = undefined;
    markPage("run-ended", this, false);
    this.transport.stop();
    this.announcer.stop();
    this.observer.disconnect();
    document.removeEventListener("keydown", this.onKey);
    for (const view of this.views.values()) view.chart.destroy();
  }
}

export default component(Player);
