// A chart's name, sentence and numbers, in a dialog that is made only when it is asked for.

import { button, element, write } from "../mount.js";
import { axisOf, seriesOf } from "./series.js";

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
  if (chart.onSelect) {
    addSelector(body, chart.figure.layout, (extent) => {
      dialog.close();
      chart.onSelect(extent);
    });
  }
  seriesOf(chart).forEach((series, i) => addSeries(body, series, i === 0));
  dialog.showModal();
}

// What a drag across the chart does, for a keyboard. An end that is left empty is open.
function addSelector(parent, layout, select) {
  const form = element("form", "", parent, { "aria-label": "Find the rows in a range" });
  const extent = { x: [-Number.MAX_VALUE, Number.MAX_VALUE], y: [-Number.MAX_VALUE, Number.MAX_VALUE] };
  const fields = [];
  for (const letter of layout.selectdirection === "h" ? "x" : "xy") {
    const { heading, label: levelAt } = axisOf(layout, letter);
    ["from", "to"].forEach((word, end) => {
      const label = element("label", "", form);
      write(label, `${heading} ${word}`);
      const field = levelAt ? levelMenu(label, layout[`${letter}axis`].tickvals, levelAt, end) : element("input", "", label, { type: "number", step: "any" });
      fields.push({ letter, end, field });
    });
  }
  write(element("button", "", form), "Find these rows");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    for (const { letter, end, field } of fields) if (field.value) extent[letter][end] = Number(field.value);
    select(extent);
  });
}

// A level's points are spread to either side of its place.
function levelMenu(parent, places, levelAt, end) {
  const menu = element("select", "", parent);
  menu.append(new Option("", ""), ...places.map((place) => new Option(levelAt(place), place + end - 0.5)));
  return menu;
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
