// The frames of a descent's animation, laid out as the player is. The server makes them a GIF.

import { backdropOf, canvasOf, imageOf, marksOf, paperOf, withCopy } from "../chart/picture.js";
import { marksAt } from "./layers.js";

const SCREEN = { width: 1280, height: 720 };
const [MARGIN, CAPTION, FOOT] = [16, 28, 64];
const MOST_FRAMES = 80;

/** As PNG in base 64: the `backdrop`, and the `marks` that each frame lays over it. */
export async function film({ views, lead, status, transport, box }) {
  const positions = positionsUpTo(transport.last);
  const [backdrop, ...pens] = [0, ...positions].map(() => canvasOf(SCREEN));
  const ink = getComputedStyle(box).color;
  backdrop.fillStyle = paperOf(box);
  backdrop.fillRect(0, 0, SCREEN.width, SCREEN.height);
  /* oxlint-disable no-await-in-loop -- a browser allows few 3-D charts at once */
  for (const [view, { left, top, ...size }] of placesOf(views, lead)) {
    caption(backdrop, view.title.textContent, left, top + 20, ink);
    const chartSize = { ...size, height: size.height - CAPTION };
    await withCopy(view.chart, chartSize, size.width > 600 ? 1.25 : 0.9, async (copy) => {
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
    status.linesAt(position).forEach(({ text, colour }, line) => {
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

function placesOf(views, lead) {
  const [width, height] = [SCREEN.width - 2 * MARGIN, SCREEN.height - FOOT];
  const place = (across, down, wide, tall) => ({
    left: Math.round(MARGIN + across * width),
    top: Math.round(down * height),
    width: Math.round(wide * width),
    height: Math.round(tall * height),
  });
  const others = [...views.values()].filter((view) => view !== views.get(lead));
  if (!views.has(lead)) return others.map((view, i) => [view, place((i % 2) / 2, Math.floor(i / 2) / 2, 0.5, 0.5)]);
  return [[views.get(lead), place(0, 0, 0.68, 1)], ...others.map((view, i) => [view, place(0.7, i / 3, 0.3, 1 / 3)])];
}

function caption(pen, text, x, y, colour) {
  Object.assign(pen, { font: "bold 18px Arial, Helvetica, sans-serif", fillStyle: colour });
  pen.fillText(text, x, y);
}
