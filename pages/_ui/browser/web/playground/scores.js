// The row of numbers above the playground.

import { element, write } from "../mount.js";
import { areaOf, heightAt } from "./geometry.js";

/** As the server writes numbers: four significant digits, or every digit before the point. */
function figures(value) {
  const size = Math.abs(value);
  const text =
    size && (size < 1e-4 || size >= 1e12)
      ? value.toExponential(3).replace(/\.?0*e\+?/, "e")
      : value.toLocaleString("en-GB", size < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });
  return text.replaceAll("-", "−");
}

const equationOf = (line) =>
  `${figures(heightAt(line, 0))} ${line.slope < 0 ? "−" : "+"} ${figures(Math.abs(line.slope))} x`;

function scoresOf({ line, points, selected, data }) {
  const { best, colours } = data;
  const bestLine = ["Best line", best ? equationOf(best.line) : "–", colours.exact];
  const leastRss = ["Least area (RSS)", best ? figures(best.rss) : "–", colours.exact];
  if (data.tool === "line") {
    if (best && !data.reveal) bestLine[1] = "hidden";
    const mine = [["Your line", equationOf(line)], ["Your area (RSS)", figures(areaOf(points, line))]];
    return [...mine.map((score) => [...score, colours.model]), leastRss, bestLine];
  }
  const number = selected ?? best?.strongest;
  const leverage = best?.leverage[number];
  const whose = number === undefined ? "Leverage" : `Leverage of point ${number}`;
  const pull = [whose, leverage === undefined ? "–" : leverage.toFixed(3), colours.data];
  if (!best?.median) return [bestLine, leastRss, ["R²", best?.r_squared ?? "–", colours.exact], pull];
  const median = ["Median line (dashed)", equationOf(best.median), colours.median];
  return [bestLine.with(0, "Least squares"), median, leastRss, pull];
}

export class Scores {
  constructor(parent) {
    const row = element("div", "slopewise-scores", parent, { role: "status" });
    this.cells = Array.from({ length: 4 }, () => {
      const cell = element("div", "", row);
      return { cell, label: element("span", "", cell), value: element("strong", "", cell) };
    });
  }

  show(playground) {
    scoresOf(playground).forEach(([title, text, colour], i) => {
      const { cell, label, value } = this.cells[i];
      write(label, title);
      write(value, text);
      cell.style.borderColor = colour;
    });
  }
}
