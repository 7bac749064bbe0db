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
