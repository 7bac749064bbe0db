// Sentences and small tables that follow a dial. The server has escaped all that is in them.

import { component, element } from "../mount.js";
import { current, watch } from "./dials.js";

class Words {
  constructor(root) {
    this.box = element("div", "slopewise-words", root);
    this.destroy = watch(() => this.draw());
  }

  update(part) {
    this.part = part;
    this.draw();
  }

  draw() {
    const html = current(this.part);
    this.box.classList.toggle("slopewise-behind", html === undefined);
    const shown = html ?? this.part.content;
    if (shown !== this.shown) this.box.innerHTML = this.shown = shown;
  }
}

export default component(Words);
