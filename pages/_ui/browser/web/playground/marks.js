// The playground as marks for its two overlays.

import { confined, handlesOf, heightAt, inWindow, pixelOf, placeOf } from "./geometry.js";

const CROWD = 60; // more points than this are drawn smaller, and their squares fainter

const faded = (colour, opacity) => `color-mix(in srgb, ${colour} ${100 * opacity}%, transparent)`;
const lineMark = (name, line, { x }, style) => (
  { shape: "line", name, points: x.map((end) => [end, heightAt(line, end)]), width: 3, ...style }
);
const knob = (name, point, fill, more) => (
  { shape: "symbols", name, points: [point], colour: "white", fill, width: 2, radius: 9, ...more }
);

export function sheetMarks(playground) {
  const { line, data } = playground;
  const { best, colours, window } = data;
  const isMine = data.tool === "line";
  const measured = isMine ? line : best?.line;
  const marks = [...(measured ? squareMarks(playground, measured) : []), ...pointMarks(playground)];
  if (best && data.reveal) {
    marks.push(lineMark("best", best.line, window, { colour: colours.exact, dash: isMine && "dash" }));
  }
  if (best?.median) {
    marks.push(lineMark("median", best.median, window, { colour: colours.median, dash: "longdash" }));
  }
  if (isMine) {
    marks.push(lineMark("mine", line, window, { colour: colours.model }));
    marks.push(...handlesOf(line, window).map((handle) => knob("handle", handle, colours.model)));
  }
  return marks;
}

export function bowlMarks({ line, data }) {
  const { best, colours, window } = data;
  const marks = (best?.contours ?? []).map((points) => (
    { shape: "line", name: "contour", points, colour: colours.muted, width: 1.3 }
  ));
  if (best && data.reveal) {
    const { slope, height } = best.line;
    marks.push(knob("optimum", [slope, height], colours.exact, { symbol: "square", radius: 7 }));
  }
  if (best?.median) {
    const { slope, height } = best.median;
    marks.push(knob("median", [slope, height], colours.median, { symbol: "diamond", radius: 8 }));
  }
  if (data.tool === "line") marks.push(knob("place", placeOf(line, window), colours.model));
  return marks;
}

/** Square on the screen, so their areas compare as the squared residuals do. */
function squareMarks({ sheet, points, data }, line) {
  const { toData } = sheet.projection();
  const opacity = points.size > CROWD ? 0.04 : 0.2;
  const style = { colour: data.colours.residual, fill: faded(data.colours.residual, opacity) };
  return [...points.values()].map(([x, y]) => {
    const foot = heightAt(line, x);
    const [[left, top], [, bottom]] = [pixelOf(sheet, [x, y]), pixelOf(sheet, [x, foot])];
    // On the side where the line does not cut through it, unless only the other has room.
    const side = (top - bottom) * (line.slope < 0 ? -1 : 1);
    const fars = [left + side, left - side].map((pixel) => toData([pixel, top])[0]);
    const far = fars.find((end) => end === confined(end, data.window.x)) ?? fars[0];
    const corners = [[x, y], [x, foot], [far, foot], [far, y], [x, y]];
    const shown = corners.map((corner) => inWindow(corner, data.window));
    return { shape: "line", name: "square", points: shown, width: 1, opacity: 4 * opacity + 0.1, ...style };
  });
}

/** While points are being moved, each grows with its leverage. */
function pointMarks({ points, selected, data }) {
  const radius = points.size > CROWD ? 3.5 : 5.5;
  const style = { shape: "symbols", colour: "white", fill: data.colours.data, width: 0.6 };
  if (data.tool === "line") return [{ ...style, name: "points", points: [...points.values()], radius }];
  const radiusOf = (number) => radius + 11 * (data.best?.leverage[number] ?? 0);
  const marks = [...points].map(([number, point]) => (
    { ...style, name: "point", points: [point], radius: radiusOf(number) }
  ));
  if (points.has(selected)) {
    const ring = { colour: data.colours.model, radius: radiusOf(selected) + 5, width: 2.5 };
    marks.push(knob("chosen", points.get(selected), "none", ring));
  }
  return marks;
}
