// Streamlit calls a component again on every change of data or theme. This keeps one widget alive
// across those calls, and destroys it when the component leaves the page.

import { findPlotlyAt } from "./chart/loader.js";

const mounted = new WeakMap();
const latestCalls = new WeakMap();

/** The default export of a component. `Widget` takes its root, and has `update` and `destroy`. */
export function component(Widget) {
  return (call) => {
    const parent = call.parentElement;
    if (!parent.isConnected) return undefined;
    latestCalls.set(parent, call);
    findPlotlyAt(call.plotly);
    if (!mounted.has(parent)) {
      const root = element("div", "slopewise", parent);
      mounted.set(parent, { root, widget: new Widget(root) });
    }
    const { root, widget } = mounted.get(parent);
    widget.update(call.data, call.setTriggerValue);
    return () => {
      // Streamlit also cleans up after a call that a later one overtook while its script loaded.
      if (latestCalls.get(parent) !== call || !mounted.delete(parent)) return;
      widget.destroy();
      root.remove();
    };
  };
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
