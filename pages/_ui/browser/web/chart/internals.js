// The only module that reads plotly's private fields. The browser tests check it against real
// traces, and requirements.txt caps plotly's major version.
/* oxlint-disable no-underscore-dangle */

const sceneOf = (plot) => plot._fullLayout?.scene?._scene;

/**
 * Where a drawn chart puts things, or null before it is drawn. Points pass through the unit square
 * (or cube), whose sides are the axes: `toUnit` from data, then `toPixel`. A flat chart also has
 * `toData`, from pixels. `size` is the number of axes.
 */
export function projectionOf(plot) {
  const layout = plot._fullLayout;
  if (layout?.scene) return sceneOf(plot)?.glplot ? sceneProjection(layout) : null;
  return layout?.xaxis?._length ? flatProjection(layout) : null;
}

function flatProjection({ xaxis, yaxis }) {
  return {
    size: 2,
    toUnit: ([x, y]) => [share(xaxis, x), share(yaxis, y)],
    toPixel: ([u, v]) => [
      xaxis._offset + u * xaxis._length,
      yaxis._offset + (1 - v) * yaxis._length,
    ],
    toData: ([left, top]) => [
      valueAt(xaxis, (left - xaxis._offset) / xaxis._length),
      valueAt(yaxis, 1 - (top - yaxis._offset) / yaxis._length),
    ],
  };
}

function sceneProjection({ scene, _size: size }) {
  const axes = [scene.xaxis, scene.yaxis, scene.zaxis];
  const { dataScale, glplot } = scene._scene;
  const { model, view, projection } = glplot.cameraParams;
  const [[left, right], [bottom, top]] = [scene.domain.x, scene.domain.y];
  return {
    size: 3,
    toUnit: (point) => axes.map((axis, i) => share(axis, point[i])),
    toPixel(unit) {
      const world = axes.map(({ range }, i) => along(range, unit[i]) * dataScale[i]);
      const [x, y, , depth] = [model, view, projection].reduce(transformed, [...world, 1]);
      if (!(depth > 0)) return null; // behind the camera
      return [
        size.l + size.w * along([left, right], (1 + x / depth) / 2),
        size.t + size.h * (1 - along([bottom, top], (1 + y / depth) / 2)),
      ];
    },
  };
}

const along = ([low, high], fraction) => low + fraction * (high - low);

// A log axis keeps its range as powers of ten.
function share({ type, range: [low, high] }, value) {
  const position = type === "log" ? Math.log10(Math.max(value, Number.MIN_VALUE)) : value;
  return (position - low) / (high - low);
}

function valueAt({ type, range }, fraction) {
  return type === "log" ? 10 ** along(range, fraction) : along(range, fraction);
}

function transformed(vector, matrix) {
  return [0, 1, 2, 3].map((row) => vector.reduce((sum, v, i) => sum + matrix[4 * i + row] * v, 0));
}

export const cameraOf = (plot) => (sceneOf(plot)?.glplot ? sceneOf(plot).getCamera() : undefined);

/** The axes that are zoomed or fixed, each with its range. */
export const rangesOf = ({ _fullLayout: layout = {} }) =>
  ["xaxis", "yaxis"].filter((axis) => layout[axis]?.autorange === false).map((axis) => [axis, layout[axis].range]);

/** The flat axes that may be zoomed. `ends` are on an even scale, and `toRange` takes a place back from it. */
export const freeAxesOf = ({ _fullLayout: layout }) =>
  Object.entries(layout)
    .filter(([name, axis]) => /^[xy]axis\d*$/.test(name) && !axis.fixedrange)
    .map(([name, axis]) => ({ name, ends: axis.range.map((end) => axis.r2l(end)), toRange: (place) => axis.l2r(place) }));

/** The legend's entries, each with the places of the traces that a click on it would hide. */
export function legendOf({ _fullLayout: layout, _fullData: data }) {
  if (!layout.showlegend || layout.legend?.itemclick === false) return [];
  return data
    .filter(({ showlegend, visible }) => showlegend && visible)
    .map(({ name, visible, legendgroup, index }) => ({
      name,
      isShown: visible === true,
      traces: legendgroup ? data.filter((trace) => trace.legendgroup === legendgroup).map((trace) => trace.index) : [index],
    }));
}

/** Calls `listener` with every frame of a 3-D scene: plotly's events miss the camera's glide. */
export function onSceneRender(plot, listener) {
  const scene = sceneOf(plot);
  if (!scene?.glplot) return;
  scene.glplot.onrender = () => {
    scene.render();
    listener();
  };
}

/** A browser allows few WebGL contexts, and plotly's purge leaves its own to the collector. */
export function purge(Plotly, plot) {
  const layers = plot._fullLayout?._glcanvas?.data() ?? [];
  const contexts = [sceneOf(plot)?.glplot?.gl, ...layers.map(({ regl }) => regl?._gl)];
  Plotly.purge(plot);
  for (const context of contexts) context?.getExtension("WEBGL_lose_context")?.loseContext();
}
