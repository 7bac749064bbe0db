// A chart's first drawing is slow. All of a page's would otherwise share one task with the loading
// of plotly.js, and the page would answer no key or click until the last was done.

let last = Promise.resolve();

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** Calls `work` in a task of its own, once those before it are done. */
export function inTurn(work) {
  const done = last.then(nextTask).then(work);
  last = done.catch(() => {}); // its caller hears of a failure, and the others go on
  return done;
}
