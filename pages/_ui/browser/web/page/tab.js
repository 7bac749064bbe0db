// Keeps the server's copy of the work in this tab, and hands it to a new session.

import { guardClicks } from "./clicks.js";
import { watchScheme } from "./scheme.js";
import { watchScrollers } from "./scrollers.js";
import { tidyHistory } from "./history.js";
import * as locker from "./locker.js";

const WORK = "slopewise work";
const SESSION = "slopewise session";
const tooLarge = new Set();
const delivered = new Set();
let errands = Promise.resolve();
let latest;

export default function tab({ data, setTriggerValue: send }) {
  tidyHistory();
  guardClicks();
  watchScheme();
  watchScrollers();
  latest = data;
  const [work, session] = [read(WORK), read(SESSION)];
  if (!data.isHeard && (!data.work || (work && session !== data.session))) {
    send("holds", { work, session });
  } else {
    if (data.work) keep(data);
    if (data.awaited.length) inTurn(() => deliver(data)).then(() => data === latest && send("delivered", true));
  }
  // Streamlit would wait for the user's next click, which a new session would then ignore.
  return onReconnecting(() => send("woke", true));
}

/** One at a time. Storage fails when it is full, and when the browser is set to refuse it. */
function inTurn(errand) {
  errands = errands.then(errand).catch(() => {});
  return errands;
}

function keep(data) {
  if (!write(WORK, data.work)) write(WORK, ""); // stale work is worse than none
  write(SESSION, data.session);
  inTurn(() => data === latest && keepFiles(data));
}

/** `files` says, of each one that the work needs, whether the server has it. */
async function keepFiles({ files, address }) {
  await locker.sweep();
  const held = await locker.tickets();
  await Promise.all(held.filter((ticket) => !(ticket in files)).map(locker.remove));
  const lacking = Object.keys(files).filter((each) => files[each] && !held.includes(each) && !tooLarge.has(each));
  await Promise.all(
    lacking.map(async (ticket) => {
      const response = await fetch(address + ticket);
      if (response.ok) await locker.put(ticket, await response.arrayBuffer()).catch(() => tooLarge.add(ticket));
    }),
  );
}

function deliver({ session, awaited, address }) {
  return Promise.all(
    awaited.map(async (ticket) => {
      if (delivered.has(session + ticket)) return;
      delivered.add(session + ticket);
      const sealed = await locker.get(ticket);
      if (sealed) await fetch(address + ticket, { method: "PUT", body: new Blob([sealed]) });
    }),
  );
}

function onReconnecting(act) {
  const app = document.querySelector("[data-test-connection-state]");
  const observer = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") act();
  });
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => observer.disconnect();
}

function attempt(use, otherwise) {
  try {
    return use(sessionStorage);
  } catch {
    return otherwise;
  }
}

function read(key) {
  return attempt((storage) => storage.getItem(key), null);
}

function write(key, text) {
  return attempt((storage) => storage.setItem(key, text) ?? true, false);
}
