// What each kind of layer looks like at a position in the playback: a frame's index, or a fraction of
// the way to the next. A run that has ended stays on its last frame.

const between = (from, to, t) => from.map((value, i) => value + t * (to[i] - value));
const pointsOf = (axes) => axes[0].map((_, i) => axes.map((values) => values[i]));

function frameAt(frames, position) {
  const index = Math.min(Math.floor(position), frames.length - 1);
  const [now, next] = [frames[index], frames[index + 1]];
  return next?.length === now.length ? between(now, next, position - index) : now;
}

const pointsAt = (axes, position) => pointsOf(axes.map(({ fixed, frames }) => fixed ?? frameAt(frames, position)));

const KINDS = {
  // `points` has one point a frame: the way so far, and a marker at its head.
  trail({ points, colour, dash, symbol, beads, bold, label }, position) {
    const head = frameAt(points, position);
    const passed = points.slice(0, Math.floor(position) + 1);
    const way = [...passed, head];
    const [width, radius] = bold ? [3.5, 8] : [2.5, 6];
    return [
      // A pale edge lifts a bold trail off a coloured surface.
      { shape: "line", name: "edge", points: bold ? way : [], colour: "white", width: 6, opacity: 0.85 },
      { shape: "line", name: "trail", points: way, colour, dash, width },
      { shape: "dots", name: "steps", points: beads ? passed : [], colour, width: 2.2 * width },
      { shape: "symbols", name: "head", points: [head], colour: "white", fill: colour, symbol, radius, width: 1.5 },
      ...(label ? [{ shape: "text", points: [head], colour, text: label }] : []),
    ];
  },

  // The way so far, flat on the floor.
  shadow({ points, floor, ...style }, position) {
    const way = [...points.slice(0, Math.floor(position) + 1), frameAt(points, position)];
    return [{ shape: "line", name: "shadow", points: way.map((point) => point.with(2, floor)), ...style }];
  },

  // `from` and `to` have one point a frame, joined by a line or an arrow.
  link({ from, to, ...style }, position) {
    return [{ ...style, points: [frameAt(from, position), frameAt(to, position)] }];
  },

  // A line from each row's point, along one `axis`, to a place among `ends`, or between two of them.
  misses({ rows, axis, axes: [ends], ...style }, position) {
    const now = frameAt(ends.frames, position).map((end) => [end]);
    const points = rows.flatMap(([point, place]) => [point, point.with(axis, frameAt(now, place)[0])]);
    return [{ shape: "pieces", name: "misses", points, ...style }];
  },

  // Each of `axes` is `{fixed}` or `{frames}`; `strands` lists the points that each line joins.
  // With `jumps`, one frame's points have nothing to do with the next one's, so they do not glide.
  moving({ axes, strands, jumps, ...style }, position) {
    const moment = jumps ? Math.floor(position) : position;
    const points = pointsAt(axes, moment);
    if (!strands) return [{ ...style, points }];
    return strands.map((strand) => ({ ...style, points: strand.map((i) => points[i]) }));
  },
};

/** The layer with each axis that changes cut into its frames, which came end to end. */
export const unpacked = (layer) => ({ ...layer, axes: layer.axes?.map((axis) => (axis.fixed ? axis : framesOf(axis))) });

function framesOf({ lengths, values, ...packing }) {
  const all = values ?? numbersIn(packing);
  let end = 0;
  return { frames: lengths.map((length) => all.slice(end, end += length)) };
}

// Many numbers come as 16-bit integers in base 64.
function numbersIn({ packed, middle, unit }) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return Array.from(new Int16Array(bytes.buffer), (count) => middle + count * unit);
}

export const marksAt = (layers, position) =>
  layers.flatMap((layer) => KINDS[layer.kind](layer, position));

const trailsOf = (layers) => layers.filter(({ kind }) => kind === "trail");

export const headsAt = (layers, position) =>
  trailsOf(layers).map(({ points }) => frameAt(points, position));

/** Every trail in full, faintly, so that a change of settings shows before Play is pressed. */
export const previews = (layers) =>
  trailsOf(layers).filter(({ preview }) => preview).map(({ points, colour }) => (
    { shape: "line", name: "preview", points, colour, width: 1.5, opacity: 0.5 }
  ));
