// A chart's traces and overlays as series of rows. Each is {name, headings, length, row(i)}.

const ARRAYS = { f4: Float32Array, f8: Float64Array };
const BOX = { lowerfence: "Lowest", q1: "Lower quartile", median: "Median", mean: "Mean", q3: "Upper quartile", upperfence: "Highest" };
const DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

export function seriesOf({ figure: { data, layout }, overlays }) {
  const letters = [...(layout.scene ? "xyz" : "xy")];
  const axes = (trace = {}) => Object.fromEntries(letters.map((letter) => [letter, axisOf(layout, letter, trace)]));
  const marks = overlays.flatMap((overlay) => overlay.marks).filter(({ shape, isUntabled }) => shape !== "text" && !isUntabled);
  const all = [...data.map((trace) => fromTrace(trace, axes(trace))), ...marks.map((mark) => fromMark(mark, axes()))];
  return all.filter(({ length }) => length);
}

/** In a trace, `xaxis: "x2"` means the layout's `xaxis2`. */
export function axisOf(layout, letter, trace = {}) {
  const number = trace[`${letter}axis`]?.slice(1) ?? "";
  const { title, tickvals, ticktext } = (layout.scene ?? layout)[`${letter}axis${number}`] ?? {};
  const hasLevels = ticktext && tickvals.every((place, i) => place === i);
  const level = (value) => ticktext[Math.round(value)] ?? "";
  return { heading: asTyped(title?.text ?? "") || letter, label: hasLevels ? level : undefined };
}

function fromTrace(trace, axes) {
  const column = (axis, values) => ({ ...axis, values: unpacked(values) });
  const along = (letter) => column(axes[letter], trace[letter]);
  const named = (kind, columns) => series(asTyped(trace.name ?? "") || kind, columns);
  if (trace.type === "box") {
    const parts = Object.keys(BOX).filter((part) => trace[part]);
    return named("Boxes", [along("x"), ...parts.map((part) => column({ heading: BOX[part] }, trace[part]))]);
  }
  if (["heatmap", "contour", "surface"].includes(trace.type)) {
    const z = column(axes.z ?? { heading: asTyped(trace.colorbar?.title?.text ?? "Value") }, trace.z);
    return named("Grid", cells(along("x"), along("y"), z));
  }
  const columns = Object.keys(axes).map(along);
  if (trace.hovertemplate?.startsWith("Row %{customdata}")) columns.unshift(column({ heading: "Row", label: String }, trace.customdata));
  for (const letter of "xy") {
    const { array, arrayminus = array } = trace[`error_${letter}`] ?? {};
    if (array) columns.push(column({ heading: "Whisker −" }, arrayminus), column({ heading: "Whisker +" }, array));
  }
  const kinds = { none: "Outline of a band", lines: "Line" };
  return named(trace.type === "bar" ? "Bars" : (kinds[trace.mode] ?? "Points"), columns);
}

// A grid has one row for each cell. Its x and y are either its sides or as large as itself.
function cells(x, y, z) {
  const spread = (side, place) =>
    side.values.length === z.values.length ? side : { ...side, values: z.values.map((_, i) => side.values[place(i)]) };
  return [spread(x, (i) => i % x.values.length), spread(y, (i) => Math.floor(i / x.values.length)), z];
}

function fromMark({ name, shape, points }, axes) {
  const columns = Object.values(axes).map((axis, i) => ({ ...axis, values: points.map((point) => point[i]) }));
  return series((name ?? shape).replace(/^./, (first) => first.toUpperCase()), columns);
}

// A row with nothing in its last place is a gap between two pieces of a line.
function series(name, columns) {
  const places = columns.filter(({ heading }) => !heading.startsWith("Whisker")).at(-1).values;
  const kept = [...places.keys()].filter((i) => isThere(places[i]));
  const row = (i) => columns.map(({ values, label }) => written(values[kept[i]], label));
  return { name, headings: columns.map(({ heading }) => heading), length: kept.length, row };
}

const isThere = (value) => typeof value === "string" || Number.isFinite(value);

function written(value, label) {
  if (!isThere(value)) return "";
  if (typeof value === "string") return asTyped(value.replace(/T00:00:00(\.0*)?$/, ""));
  if (label) return asTyped(label(value));
  const isOrdinary = value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e12);
  return (isOrdinary ? DIGITS.format(value) : value.toExponential(5)).replaceAll("-", "−");
}

function unpacked(values = []) {
  if (!values.bdata) return values.flat();
  return [...new ARRAYS[values.dtype](Uint8Array.from(atob(values.bdata), (byte) => byte.charCodeAt(0)).buffer)];
}

// Plotly reads titles as HTML, so users' text comes escaped. A parsed document runs nothing.
export function asTyped(text) {
  if (!/[<&]/.test(text)) return `${text}`;
  return new DOMParser().parseFromString(text.replaceAll("<br>", " "), "text/html").body.textContent;
}
