// A formula or a table that is too large for its box takes the focus, so that the arrows can scroll it.

const BOXES = ".katex-display, .slopewise-table";

let frame;

function mark() {
  frame = undefined;
  for (const box of document.querySelectorAll(BOXES)) {
    if (box.scrollWidth > box.clientWidth || (box.matches("div") && box.scrollHeight > box.clientHeight)) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

function markSoon() {
  frame ??= requestAnimationFrame(mark);
}

const changes = new MutationObserver(markSoon);

export function watchScrollers() {
  changes.observe(document.body, { childList: true, subtree: true });
  addEventListener("resize", markSoon);
  addEventListener("toggle", markSoon, { capture: true });
  document.fonts.addEventListener("loadingdone", markSoon);
  markSoon();
}
