// The descent player: linked views, a Play bar and the numbers of the step on screen.

import { button, component, element, write } from "../mount.js";
import { film } from "./film.js";
import { Readout } from "./readout.js";
import { Transport } from "./transport.js";
import { View } from "./view.js";

const FILES = { gif: "Animation (GIF)", html: "Page that plays (HTML)" };
let lastCue;

class Player {
  constructor(root) {
    this.box = element("div", "slopewise-player", root, {
      role: "group",
      "aria-label": "Descent player",
      tabindex: -1,
    });
    this.grid = element("div", "slopewise-views", this.box);
    this.views = new Map();
    this.transport = new Transport(this.box, (position) => this.show(position));
    this.use = button(this.transport.bar, "", () => this.send("use", this.transport.step), {
      title: "Give this step’s coefficients to Predict and Residuals",
    });
    this.addSaving(this.transport.bar);
    this.status = new Readout(this.box, "slopewise-status");
    const words = element("div", "slopewise-reading", this.box);
    this.rule = new Readout(words, "slopewise-rule");
    this.verdict = element("div", "slopewise-verdict", words, { role: "status" });
    this.verdictParts = ["strong", "span"].map((tag) => element(tag, "", this.verdict));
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
      const lead = /^[0-4]$/.test(event.key) && ["all", ...this.views.keys()][event.key];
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

  addSaving(bar) {
    this.saving = element("select", "slopewise-saving", bar, { "aria-label": "Save" });
    const title = new Option("Save", "");
    title.hidden = true;
    this.saving.append(title, ...Object.entries(FILES).map(([kind, name]) => new Option(name, kind)));
    this.saving.addEventListener("change", async () => {
      const kind = this.saving.value;
      Object.assign(this.saving, { value: "", disabled: true });
      title.text = "Wait…";
      try {
        this.send("save", { kind, ...(kind === "gif" && (await film(this))) });
      } finally {
        this.saving.disabled = false;
        title.text = "Save";
      }
    });
  }

  fitBelow(page) {
    const above = this.box.getBoundingClientRect().top - page.getBoundingClientRect().top;
    this.box.style.setProperty("--above", `${Math.round(above)}px`);
  }

  async update(playback, send) {
    this.send = send;
    this.saving.hidden = this.use.hidden = !send;
    write(this.use, playback.use);
    this.transport.ask = send && ((step) => send("step", step));
    const { title, text, tone } = playback.verdict;
    [`${title} `, text].forEach((part, i) => write(this.verdictParts[i], part));
    this.box.dataset.tone = tone;
    this.box.setAttribute("aria-busy", "true");
    const drawn = playback.views.map((view) => this.viewFor(view).update(view));
    // The server's word counts when it changes, so that a slow reply cannot undo a later key.
    if (playback.lead !== this.playback?.lead) this.arrange(playback.lead);
    this.status.update(playback.status);
    this.rule.update(playback.rule);
    this.transport.load(playback.steps, playback.story !== this.playback?.story);
    this.playback = playback;
    await Promise.all(drawn);
    if (this.playback !== playback) return;
    this.show(this.transport.position);
    if (playback.cue && playback.cue !== lastCue) this.transport.playFromStart();
    lastCue = playback.cue;
    this.box.setAttribute("aria-busy", "false");
  }

  choose(lead) {
    this.arrange(lead);
    this.send?.("lead", lead);
    this.box.focus({ preventScroll: true });
  }

  arrange(lead) {
    this.lead = lead;
    this.grid.classList.toggle("slopewise-led", lead !== "all");
    [...this.views].forEach(([name, view], index) => {
      const role = name === lead ? "lead" : "beside";
      view.cast(lead === "all" ? "equal" : role, index + 1);
    });
  }

  viewFor({ name }) {
    if (!this.views.has(name)) {
      const promote = () => this.choose(this.lead === name ? "all" : name);
      const view = new View(this.grid, name, promote);
      view.chart.onClick((point) => view.clickable && this.send("start", point));
      this.views.set(name, view);
    }
    return this.views.get(name);
  }

  show(position) {
    for (const part of [...this.views.values(), this.status, this.rule]) part.show(position);
  }

  destroy() {
    this.transport.stop();
    this.observer.disconnect();
    document.removeEventListener("keydown", this.onKey);
    for (const view of this.views.values()) view.chart.destroy();
  }
}

export default component(Player);
