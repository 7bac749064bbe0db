// Streamlit writes the page and the choices into the address one after the other, each as an entry
// of the history. Here they share an entry, so that one Back undoes one thing that the user did.

let hasActed = true;

function noteAction() {
  hasActed = true;
}

export function tidyHistory() {
  for (const event of ["click", "pointerup", "keydown", "change", "drop"]) {
    addEventListener(event, noteAction, { capture: true });
  }
  history.pushState = (...entry) => {
    const method = hasActed && location.search ? "pushState" : "replaceState";
    hasActed = false;
    History.prototype[method].apply(history, entry);
  };
}
