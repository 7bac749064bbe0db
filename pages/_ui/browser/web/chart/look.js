// Dresses a plotly figure in the page's theme and scale, which only the browser knows.

export function lookOf(node) {
  const style = getComputedStyle(node);
  const read = (name) => style.getPropertyValue(name).trim();
  return {
    text: read("--st-text-color"),
    grid: read("--st-border-color-light"),
    line: read("--st-border-color"),
    paper: read("--st-background-color"),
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
    hoverlabel: { bgcolor: look.paper, bordercolor: look.line, font: { color: look.text } },
    xaxis: axis,
    yaxis: axis,
    scene: { xaxis: wall, yaxis: wall, zaxis: wall },
  };
  return {
    data: scaled(data, look),
    layout: {
      ...scaled(layout, look),
      ...(look.touch && !layout.scene && { dragmode: false }),
      template: { layout: theme },
    },
  };
}

const THUMBNAIL_HEIGHT = 180;
const NARROWEST_SCENE = 1.1;

/** A scene is cut off at the sides unless it is wider than tall. A thumbnail has no room for words. */
export function sized(layout, width, height, { scale }) {
  const isThumbnail = height < THUMBNAIL_HEIGHT;
  const fitted = { ...layout, width, height };
  if (!layout.scene) {
    const title = layout.yaxis?.title;
    if (title?.text) fitted.yaxis = { ...layout.yaxis, title: { ...title, text: cutToFit(title, height - 35 * scale) } };
    return isThumbnail ? { ...fitted, showlegend: false, margin: { ...layout.margin, t: 5 } } : fitted;
  }
  const spare = Math.max(0, 1 - width / height / NARROWEST_SCENE) / 2;
  const scene = { ...layout.scene, domain: { x: [0, 1], y: [spare, 1 - spare] } };
  for (const axis of isThumbnail ? ["xaxis", "yaxis", "zaxis"] : []) {
    scene[axis] = { ...scene[axis], title: { text: "" } };
  }
  // Titles keep their size in pixels, so in a small scene the box has to give way to them.
  const share = isThumbnail ? 1 : Math.min(1.25 - (100 * scale) / (height * (1 - 2 * spare)), 1.08);
  scene.aspectratio = Object.fromEntries(Object.entries(scene.aspectratio).map(([axis, side]) => [axis, side * share]));
  return { ...fitted, scene };
}

function cutToFit({ text, font }, pixels) {
  const letters = text.match(/&#?\w+;|./gu);
  const most = Math.max(Math.floor(pixels / (0.47 * font.size)), 4);
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

// A copy with every font, marker, line and margin enlarged, and the text's colour where it is asked for.
function scaled(value, look, path = "") {
  if (value === "currentColor" && path.endsWith("color")) return look.text;
  if (Array.isArray(value)) return value.map((item) => scaled(item, look, path));
  if (typeof value === "number") {
    return /(font\.size|marker\.size|line\.width|margin\.[lrtb])$/.test(path) ? value * look.scale : value;
  }
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, scaled(item, look, `${path}.${key}`)]),
  );
}
