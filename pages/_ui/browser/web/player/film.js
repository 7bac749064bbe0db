// The frames of a descent's animation, laid out as the player is. The server makes them a GIF.

import { backdropOf, canvasOf, imageOf, marksOf, paperOf, withCopy } from "../chart/picture.js";
import { marksAt } from "./layers.js";

const SCREEN = { width: 1280, height: 720 };
const [MARGIN, CAPTION, FOOT] = [16, 28, 64];
const MOST_FRAMES = 80;

/** As PNG in base 64: the `backdrop`, and the `marks` that each frame lays over it. */
export async function film({ shown, status, coefficients, transport, box }) {
  const positions = positionsUpTo(transport.last);
  const [backdrop, ...pens] = [0, ...positions].map(() => canvasOf(SCREEN));
  const ink = getComputedStyle(box).color;
  backdrop.fillStyle = paperOf(box);
  backdrop.fillRect(0, 0, SCREEN.width, SCREEN.height);
  /* oxlint-disable no-await-in-loop -- a browser allows few 3-D charts at once */
  for (const [view, { left, top, ...size }] of placesOf(shown)) {
    const { title, hint } = view.caption;
    caption(backdrop, hint ? `${title} – ${hint}` : title, left, top + 20, ink);
    const chartSize = { ...size, height: size.height - CAPTION };
    await withCopy(view.chart, chartSize, size.height > 400 ? 1.25 : 0.9, async (copy) => {
      backdrop.drawImage(await imageOf(await backdropOf(copy)), left, top + CAPTION);
      for (const [i, position] of positions.entries()) {
        copy.overlays.at(-1).draw(marksAt(view.layers, position));
        pens[i].drawImage(await imageOf(marksOf(copy)), left, top + CAPTION);
      }
    });
  }
  positions.forEach((position, i) => {
    const step = `Step ${transport.steps[position].toLocaleString("en-GB")}`;
    caption(pens[i], step, MARGIN, SCREEN.height - 38, ink);
    const runs = status.linesAt(position);
    (runs.length > 1 ? runs : [...runs, ...coefficients.linesAt(position)]).forEach(({ text, colour }, line) => {
      const [column, row] = [line % 2, Math.floor(line / 2)];
      caption(pens[i], text, 170 + 550 * column, SCREEN.height - 38 + 25 * row, colour ?? ink);
    });
  });
  const [still, ...marks] = [backdrop, ...pens].map(({ canvas }) => canvas.toDataURL().split(",")[1]);
  return { backdrop: still, marks };
}

// Every frame of a short run. Of a long one, the first ones and then ever fewer.
function positionsUpTo(last) {
  const count = Math.min(last, MOST_FRAMES);
  return Array.from({ length: count + 1 }, (_, i) => i + Math.round((last - count) * (i / (count || 1)) ** 3));
}

// Two views to a row.
function placesOf(views) {
  const [width, height] = [SCREEN.width / 2 - MARGIN, (SCREEN.height - FOOT) / (views.length / 2)];
  return views.map((view, i) => [view, { left: MARGIN + (i % 2) * width, top: Math.floor(i / 2) * height, width, height }]);
}

function caption(pen, text, x, y, colour) {
  Object.assign(pen, { font: "bold 18px Arial, Helvetica, sans-serif", fillStyle: colour });
  pen.fillText(text, x, y);
}
