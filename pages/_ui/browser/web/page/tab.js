// Keeps the server's copy of the work in this tab's sessionStorage, and hands it to a new session.

import { tidyHistory } from "./history.js";

const WORK = "slopewise work";
const SESSION = "slopewise session";
const FILE = "slopewise file ";
const tooLarge = new Set();

export default function tab({ data, setTriggerValue: send }) {
  tidyHistory();
  const work = read(WORK);
  const isFromAnotherSession = work && read(SESSION) !== data.session;
  if (!data.work || (isFromAnotherSession && !data.isHeard)) {
    send("holds", { work, files: work ? fileKeys().map(read) : [] });
  } else {
    const lacking = keep(data);
    if (lacking.length) send("lacks", lacking);
  }
  // Streamlit would wait for the user's next click, which a new session would then ignore.
  return onReconnecting(() => send("lacks", []));
}

/** Returns the files that the server takes to be here, and are not. */
function keep({ session, work, files }) {
  const unwanted = fileKeys().filter((key) => !(key.slice(FILE.length) in files));
  for (const key of unwanted) remove(key);
  if (!write(WORK, work)) {
    // Edits and choices come before files, and stale work is worse than none.
    for (const key of [WORK, ...fileKeys()]) remove(key);
    write(WORK, work);
  }
  write(SESSION, session);
  for (const [digest, text] of Object.entries(files)) {
    if (text && !write(FILE + digest, text)) tooLarge.add(digest);
  }
  const held = fileKeys();
  return Object.keys(files).filter((each) => !held.includes(FILE + each) && !tooLarge.has(each));
}

function onReconnecting(act) {
  const app = document.querySelector("[data-test-connection-state]");
  const observer = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") act();
  });
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => observer.disconnect();
}

/** Storage throws when it is full, and when the browser is set to refuse it. */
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

function remove(key) {
  attempt((storage) => storage.removeItem(key));
}

function fileKeys() {
  return attempt(Object.keys, []).filter((key) => key.startsWith(FILE));
}
