// Run before each page: `window.hasSettled()` says whether the app has done all that it is going to.
{
  // Longer than Streamlit holds back a changed input. An errand that outlasts it is not waited for.
  const QUIET_MS = 400;
  const BUSY = `[data-test-script-state=running], [data-test-script-state=rerunRequested],
    [data-stale=true], [data-testid=stSkeleton], .slopewise-chart[aria-busy=true],
    [data-testid=stBidiComponentRegular]:not(:has(.slopewise), [class*=st-key-unseen_] *)`;

  const loading = new Set(); // requests and components' scripts
  const errands = new Set(); // short timers and the tab's storage
  let isAwaitingServer = false;
  let haveMessagesCrossed = false; // then the end of one run may not be the end of the last
  let quiet; // since when, and over how many idle frames

  const isBusy = () =>
    isAwaitingServer || loading.size || document.fonts.status === "loading" || document.querySelector(BUSY);
  const isAnimated = () =>
    document.getAnimations().some((each) => each.playState === "running" && each.effect.getTiming().iterations === 1);

  window.messagesSent = 0;
  const { send } = WebSocket.prototype;
  const answered = () => ([isAwaitingServer, quiet] = [false, undefined]);
  WebSocket.prototype.send = function (message) {
    haveMessagesCrossed ||= isAwaitingServer || !!document.querySelector("[data-test-script-state=running]");
    isAwaitingServer = true;
    window.messagesSent += 1;
    for (const event of ["message", "close"]) this.addEventListener(event, answered);
    return send.call(this, message);
  };

  window.awaitLoading = (promise) => {
    const finish = () => loading.delete(promise);
    loading.add(promise);
    Promise.resolve(promise).then(finish, finish);
    return promise;
  };

  const { fetch, setTimeout, clearTimeout } = window;
  window.fetch = (...request) => window.awaitLoading(fetch(...request));

  window.setTimeout = (act, delay = 0, ...values) => {
    if (delay >= QUIET_MS) return setTimeout(act, delay, ...values);
    const timer = setTimeout(() => (errands.delete(timer), act(...values)), delay);
    errands.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => (errands.delete(timer), clearTimeout(timer));

  const { transaction } = IDBDatabase.prototype;
  IDBDatabase.prototype.transaction = function (...stores) {
    const made = transaction.apply(this, stores);
    errands.add(made);
    for (const event of ["complete", "abort"]) made.addEventListener(event, () => errands.delete(made));
    return made;
  };

  // Streamlit imports each component from a blob, and some draw nothing that would show their end.
  const { createObjectURL } = URL;
  window.awaitedModules = new Map();
  URL.createObjectURL = (blob) => {
    const address = createObjectURL(blob);
    if (blob.type !== "text/javascript") return address;
    window.awaitLoading(new Promise((done) => window.awaitedModules.set(address, done)));
    const wrapper = `import run from "${address}";
      window.awaitedModules.get("${address}")();
      export default (call) => window.awaitLoading(run(call));`;
    return createObjectURL(new Blob([wrapper], { type: blob.type }));
  };

  function countIdleFrames(spell) {
    const count = () => {
      spell.idleFrames = errands.size || isAnimated() ? 0 : spell.idleFrames + 1;
      if (quiet === spell) countIdleFrames(spell);
    };
    requestAnimationFrame(() => requestIdleCallback(count));
  }

  window.hasSettled = () => {
    if (isBusy()) return (quiet = undefined);
    if (!quiet) countIdleFrames((quiet = { since: performance.now(), idleFrames: 0 }));
    const isIdle = quiet.idleFrames >= 2 && !errands.size && !haveMessagesCrossed;
    if (!isIdle && performance.now() - quiet.since < QUIET_MS) return false;
    [quiet, haveMessagesCrossed] = [undefined, false];
    return true;
  };
}
