// A chart's name, sentence and numbers, in a dialog that is made only when it is asked for.

import { button, element, write } from "../mount.js";
import { seriesOf } from "./series.js";

const MOST_ROWS = 500; // of one series

export function showTable(chart) {
  const { name, summary } = chart.words();
  const dialog = element("dialog", "slopewise-numbers", chart.box.closest(".slopewise"), { "aria-label": name });
  dialog.addEventListener("close", () => dialog.remove());
  // The player's keys and a lesson's are not meant for the page behind.
  for (const event of ["keydown", "keyup"]) dialog.addEventListener(event, (key) => key.stopPropagation());
  const head = element("header", "", dialog);
  write(element("h2", "", head), name);
  button(head, "Close", () => dialog.close());
  const body = element("div", "", dialog, { tabindex: 0, role: "group", "aria-label": "The chart's numbers" });
  write(element("p", "", body), summary);
  seriesOf(chart).forEach((series, i) => addSeries(body, series, i === 0));
  dialog.showModal();
}

// Only the first is open, and the others are filled when they are opened.
function addSeries(parent, series, isOpen) {
  const details = element("details", "", parent);
  const count = `${series.length.toLocaleString("en")} ${series.length === 1 ? "row" : "rows"}`;
  const title = `${series.name}: ${series.length > MOST_ROWS ? `${MOST_ROWS} evenly spaced, of ` : ""}${count}`;
  write(element("summary", "", details), title);
  details.addEventListener("toggle", () => fill(element("table", "", details, { "aria-label": title }), series), { once: true });
  details.open = isOpen;
}

function fill(table, { headings, length, row }) {
  const head = table.createTHead().insertRow();
  for (const heading of headings) write(element("th", "", head, { scope: "col" }), heading);
  const [body, shown] = [table.createTBody(), Math.min(length, MOST_ROWS)];
  for (let i = 0; i < shown; i += 1) {
    const line = body.insertRow();
    for (const text of row(Math.round((i * (length - 1)) / Math.max(shown - 1, 1)))) write(line.insertCell(), text);
  }
}
