// Streamlit calls a component again on every change of data or theme. This keeps one widget alive
// across those calls, and destroys it when the component leaves the page.

import { findPlotlyAt } from "./chart/loader.js";

const mounted = new WeakMap();

/** The default export of a component. `Widget` takes its root, and has `update` and `destroy`. */
export function component(Widget) {
  return (call) => {
    const parent = call.parentElement;
    if (!parent.isConnected) return destroyIfGone(parent);
    findPlotlyAt(call.plotly);
    // Another kind of component may take the same place, as when Fit's picture becomes a surface.
    if (!(mounted.get(parent) instanceof Widget)) {
      mounted.get(parent)?.destroy();
      parent.querySelector(":scope > .slopewise")?.remove();
      mounted.set(parent, new Widget(element("div", "slopewise", parent)));
    }
    mounted.get(parent).update(call.data, call.setTriggerValue, call.setStateValue);
    return () => destroyIfGone(parent);
  };
}

// Streamlit also cleans up after a call that newer data overtook, while the widget is still in use.
function destroyIfGone(parent) {
  if (parent.isConnected) return;
  mounted.get(parent)?.destroy();
  mounted.delete(parent);
}

const markers = new Map(); // for each mark, the widgets that want it

/** Give the page's body `data-<mark>`, for style sheets to go by, while any widget wants it. */
export function markPage(mark, widget, isWanted) {
  if (!markers.has(mark)) markers.set(mark, new Set());
  markers.get(mark)[isWanted ? "add" : "delete"](widget);
  document.body.toggleAttribute(`data-${mark}`, markers.get(mark).size > 0);
}

export function element(tag, className, parent, attributes = {}) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  parent.append(made);
  return made;
}

export function button(parent, text, action, attributes = {}) {
  const made = element("button", "", parent, { type: "button", ...attributes });
  write(made, text);
  made.addEventListener("click", action);
  return made;
}

/** Text is only ever set as text, so a column's name cannot become markup. */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
