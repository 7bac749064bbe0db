// Where each dial stands, and the frames that the server has worked out for its stops.
//
// A live part of a page comes with `at`: for each of its dials, the value that it was drawn for
// and the name of the reel that has it at the other values.

const positions = new Map();
const reels = new Map();
const awaited = new Map();
const watchers = new Set();

const tell = () => watchers.forEach((watcher) => watcher());

/** Returns the function that stops the watching. */
export function watch(watcher) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export function setPosition(dial, value) {
  if (positions.get(dial) === value) return;
  positions.set(dial, value);
  tell();
}

export function setReel(dial, reel) {
  reels.set(dial, reel);
  tell();
}

/** Whether the reel has come that the page's parts now follow. */
export const hasReel = (dial) => reels.has(dial) && reels.get(dial).name === awaited.get(dial);

export const hasFrame = (dial, value) => value in (reels.get(dial)?.frames ?? {});

/** The part as the dials now have it, or nothing if only the server can say. */
export function current({ key, content, at = {} }) {
  for (const dial in at) awaited.set(dial, at[dial].reel);
  const moved = Object.keys(at).filter((dial) => (positions.get(dial) ?? at[dial].value) !== at[dial].value);
  if (!moved.length) return content;
  const reel = reels.get(moved[0]);
  if (moved.length > 1 || reel?.name !== at[moved[0]].reel) return undefined;
  return whole(reel.frames[positions.get(moved[0])], reel.pieces)?.[key];
}

// Frames have most of their pieces in common, and refer to them by number.
function whole(value, pieces) {
  if (Array.isArray(value)) return value.map((item) => whole(item, pieces));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(pieces[value.piece]).map(([name, item]) => [name, whole(item, pieces)]),
  );
}
