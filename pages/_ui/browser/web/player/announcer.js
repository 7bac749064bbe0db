// Tells a screen reader where the player stands: once it has come to rest, and now and then in play.

import { element, write } from "../mount.js";

const REST_MS = 500;
const LONGEST_SILENCE_MS = 5000;

export class Announcer {
  /** `words` returns what there is to say at that moment. */
  constructor(parent, words) {
    this.region = element("div", "slopewise-announcer", parent, { role: "status" });
    this.words = words;
  }

  moved() {
    this.stop();
    this.silentSince ??= performance.now();
    if (performance.now() - this.silentSince > LONGEST_SILENCE_MS) this.speak();
    this.timer = setTimeout(() => this.speak(), REST_MS);
  }

  speak() {
    this.silentSince = undefined;
    write(this.region, this.words());
  }

  /** So that a verdict is not left to be read while another run plays. */
  forget() {
    write(this.region, "");
  }

  stop() {
    clearTimeout(this.timer);
  }
}
