// A chart as a picture for a slide. A copy is drawn out of sight at the size wanted, so that its
// legend and titles are laid out afresh, and the chart on the page is left as it is.

import { element } from "../mount.js";

const SLIDE = { width: 960, height: 540 };
const PIXELS_A_POINT = 2;

export const paperOf = (node) => getComputedStyle(node).getPropertyValue("--st-background-color");

/** Gives `use` the copy, and removes it afterwards. */
export async function withCopy(chart, { width, height }, scale, use) {
  const host = element("div", "slopewise-copy", chart.box.closest(".slopewise"));
  Object.assign(host.style, { width: `${width}px`, height: `${height}px` });
  host.style.setProperty("--slopewise-scale", scale);
  const copy = chart.copyInto(host);
  try {
    await copy.refresh();
    return await use(copy);
  } finally {
    copy.destroy();
    host.remove();
  }
}

/** What plotly has drawn, as SVG. */
export const backdropOf = ({ Plotly, plot, width, height }) =>
  Plotly.toImage(plot, { format: "svg", imageDataOnly: true, width, height });

/** The overlays as they stand, as SVG. */
export function marksOf({ overlays, look, width, height }) {
  const type = `font-family='${look.font}' font-size="${14 * look.scale}" color="${look.text}"`;
  const marks = overlays.map(({ svg }) => new XMLSerializer().serializeToString(svg));
  return svgOf({ width, height }, `<g ${type}>${marks.join("")}</g>`);
}

export async function imageOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  return image;
}

export function canvasOf({ width, height }) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

export async function save(chart, format) {
  const svg = await slideOf(chart);
  const file = format === "svg" ? new Blob([svg], { type: "image/svg+xml" }) : await pngOf(svg);
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(file), download: `${chart.name}.${format}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Marks such as the Playground's squares are made for the chart's shape, which is then kept.
function slideOf(chart) {
  const zoom = Math.min(SLIDE.width / chart.width, SLIDE.height / chart.height);
  const alike = { width: Math.round(zoom * chart.width), height: Math.round(zoom * chart.height) };
  return withCopy(chart, chart.keepsShape ? alike : SLIDE, 1.25, async (copy) => {
    const paper = `<rect width="100%" height="100%" fill="${paperOf(chart.box)}"/>`;
    const middle = `translate(${(SLIDE.width - copy.width) / 2},${(SLIDE.height - copy.height) / 2})`;
    return svgOf(SLIDE, `${paper}<g transform="${middle}">${await backdropOf(copy)}${marksOf(copy)}</g>`);
  });
}

async function pngOf(svg) {
  const [width, height] = [SLIDE.width * PIXELS_A_POINT, SLIDE.height * PIXELS_A_POINT];
  const pen = canvasOf({ width, height });
  pen.drawImage(await imageOf(svg), 0, 0, width, height);
  return new Promise((resolve) => pen.canvas.toBlob(resolve));
}

const svgOf = ({ width, height }, content) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">${content}</svg>`;
