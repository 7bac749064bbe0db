// Sentences, formulas and small tables that follow a dial. The server has escaped all in them.

import { component, element } from "../mount.js";
import { current, watch } from "./dials.js";
import { loadKatex, typeset } from "./formulas.js";

class Words {
  constructor(root) {
    this.box = element("div", "slopewise-words", root);
    this.destroy = watch(() => this.draw());
  }

  async update(part) {
    if (part.content.includes('data-tex="')) await loadKatex(part.katex);
    this.part = part;
    this.draw();
  }

  draw() {
    if (!this.part) return;
    const html = current(this.part);
    this.box.classList.toggle("slopewise-behind", html === undefined);
    const shown = html ?? this.part.content;
    if (shown === this.shown) return;
    this.box.innerHTML = this.shown = shown;
    typeset(this.box);
  }
}

export default component(Words);
