// Ctrl+Z presses Undo, and Ctrl+Shift+Z presses Redo; on a Mac, Cmd does. A field that is being typed
// in keeps these keys for its own text.

const TYPED = "textarea, [contenteditable=true], input:not([type=checkbox], [type=radio], [type=range], [type=file])";

// A menu keeps the focus after a choice, but has no text of its own to undo while it is shut.
const isTyping = (target) => target.matches?.(TYPED) && !target.matches("[role=combobox][aria-expanded=false]");

function press(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key?.toLowerCase() !== "z") return;
  if (isTyping(event.target)) return;
  event.preventDefault();
  document.querySelector(`.st-key-${event.shiftKey ? "redo" : "undo"} button`)?.click();
}

export default function () {
  addEventListener("keydown", press, { capture: true }); // the same listener is added only once
}
