// Where things are on the sheet. A line is {pivot, height, slope}; a window is {x, y, slopes}.

export const heightAt = ({ pivot, height, slope }, x) => height + slope * (x - pivot);
export const confined = (value, [low, high]) => Math.min(Math.max(value, low), high);
export const extentOf = ([low, high]) => high - low;
export const inWindow = ([x, y], window) => [confined(x, window.x), confined(y, window.y)];

/** A line's place on the contours, held at their edge if it lies beyond. */
export const placeOf = ({ slope, height }, { slopes, y }) => [confined(slope, slopes), confined(height, y)];

export function pixelOf(chart, point) {
  const { toUnit, toPixel } = chart.projection();
  return toPixel(toUnit(point));
}

export function pixelsApart(chart, one, other) {
  const [a, b] = [pixelOf(chart, one), pixelOf(chart, other)];
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** The line's two handles: near the ends of the part of it that is in the window. */
export function handlesOf(line, window) {
  const crossings = window.y.map((y) => line.pivot + (y - line.height) / line.slope);
  const ends = line.slope ? crossings.map((x) => confined(x, window.x)) : window.x;
  const [left, right] = [Math.min(...ends), Math.max(...ends)];
  const inset = Math.min(0.1 * extentOf(window.x), 0.1 * (right - left));
  const usual = [0.12, 0.88].map((part) => window.x[0] + part * extentOf(window.x));
  const xs = usual.map((x) => (x < left || x > right ? confined(x, [left + inset, right - inset]) : x));
  const apart = xs[0] < xs[1] ? xs : [left + inset, right - inset];
  return apart.map((x) => [x, heightAt(line, x)]);
}

/** The total area of the squares, in the data's units. */
export function areaOf(points, line) {
  let area = 0;
  for (const [x, y] of points.values()) area += (y - heightAt(line, x)) ** 2;
  return area;
}
