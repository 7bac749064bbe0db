// Dresses a plotly figure in the page's theme and scale, which only the browser knows.

export function lookOf(node) {
  const style = getComputedStyle(node);
  const read = (name) => style.getPropertyValue(name).trim();
  return {
    text: read("--st-text-color"),
    grid: read("--st-border-color-light"),
    line: read("--st-border-color"),
    font: read("--st-font"),
    scale: Number(read("--slopewise-scale")) || 1,
    // A finger must be able to scroll the page past a flat chart.
    touch: matchMedia("(pointer: coarse)").matches,
  };
}

export function dressed({ data, layout }, look) {
  const clear = "rgba(0,0,0,0)";
  const axis = { gridcolor: look.grid, linecolor: look.line, zerolinecolor: look.line };
  // WebGL loses a translucent line against a light page.
  const wall = { gridcolor: "#A5AAB1", color: look.text, showbackground: false };
  const theme = {
    font: { color: look.text, family: look.font },
    paper_bgcolor: clear,
    plot_bgcolor: clear,
    modebar: { bgcolor: clear, color: look.line, activecolor: look.text },
    xaxis: axis,
    yaxis: axis,
    scene: { xaxis: wall, yaxis: wall, zaxis: wall },
  };
  return {
    data: scaled(data, look.scale),
    layout: {
      ...scaled(layout, look.scale),
      ...(look.touch && !layout.scene && { dragmode: false }),
      template: { layout: theme },
    },
  };
}

const THUMBNAIL_HEIGHT = 180;
const NARROWEST_SCENE = 1.1;

/** A scene is cut off at the sides unless it is wider than tall. A thumbnail has no room for words. */
export function sized(layout, width, height) {
  const isThumbnail = height < THUMBNAIL_HEIGHT;
  const fitted = { ...layout, width, height };
  if (!layout.scene) {
    return isThumbnail ? { ...fitted, showlegend: false, margin: { ...layout.margin, t: 5 } } : fitted;
  }
  const spare = Math.max(0, 1 - width / height / NARROWEST_SCENE) / 2;
  const scene = { ...layout.scene, domain: { x: [0, 1], y: [spare, 1 - spare] } };
  for (const axis of isThumbnail ? ["xaxis", "yaxis", "zaxis"] : []) {
    scene[axis] = { ...scene[axis], title: { text: "" } };
  }
  return { ...fitted, scene };
}

// A copy with every font, marker, line and margin enlarged.
function scaled(value, scale, path = "") {
  if (Array.isArray(value)) return value.map((item) => scaled(item, scale, path));
  if (typeof value === "number") {
    return /(font\.size|marker\.size|line\.width|margin\.[lrtb])$/.test(path) ? value * scale : value;
  }
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, scaled(item, scale, `${path}.${key}`)]),
  );
}
