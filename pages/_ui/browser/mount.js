// Streamlit calls a component again on every change of data or theme. This keeps one widget alive
// across those calls, and destroys it when the component leaves the page.

import { loadPlotly } from "./loader.js";

const mounted = new WeakMap();
const latestCalls = new WeakMap();

/** The default export of a component. `create(root, Plotly)` gives `{update, destroy}`. */
export function component(create) {
  return async (call) => {
    const parent = call.parentElement;
    latestCalls.set(parent, call);
    const data = JSON.parse(new TextDecoder().decode(call.data));
    const Plotly = await loadPlotly(data.plotly);
    if (!parent.isConnected) return undefined;
    if (!mounted.has(parent)) {
      const root = element("div", "slopewise", parent);
      mounted.set(parent, { root, widget: create(root, Plotly) });
    }
    const { root, widget } = mounted.get(parent);
    widget.update(data, call.setTriggerValue);
    return () => {
      // Streamlit also cleans up after a call that a later one overtook while plotly.js loaded.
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

/** Text is only ever set as text, so a column's name cannot become markup. */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
