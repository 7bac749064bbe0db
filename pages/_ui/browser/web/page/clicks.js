// The second click of a double click must not press a button that the first one put in its way.

const BUTTONS = "[data-testid=stButton] button, [data-testid=stFormSubmitButton] button";
// These stay in their place, and each press means something new.
const ONCE = "[data-testid=stFormSubmitButton] button, .st-key-lesson_bar button";
// These change their words with each press, and are meant to be pressed again and again.
const REPEATED = ".st-key-undo_bar button";

let first = {};

function ignoreRepeat(event) {
  const button = event.target.closest?.(BUTTONS);
  if (event.detail <= 1 || (button?.matches(REPEATED) && button === first.button)) {
    first = { button, words: button?.textContent };
  } else if (button && (button.matches(ONCE) || button !== first.button || button.textContent !== first.words)) {
    event.stopPropagation();
  }
}

export function guardClicks() {
  addEventListener("click", ignoreRepeat, { capture: true });
}
