// The tab's files, sealed, in IndexedDB. All tabs share it, so each record names its own.

const TAB = "slopewise tab";
const FORGOTTEN_AFTER_MS = 7 * 24 * 60 * 60 * 1000;

let opened;

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });

async function store(name) {
  if (!opened) {
    const request = indexedDB.open("slopewise");
    request.addEventListener("upgradeneeded", () => {
      for (const each of ["files", "tabs"]) request.result.createObjectStore(each);
    });
    opened = outcome(request);
  }
  return (await opened).transaction(name, "readwrite").objectStore(name);
}

function thisTab() {
  if (!sessionStorage.getItem(TAB)) sessionStorage.setItem(TAB, crypto.getRandomValues(new Uint32Array(3)).join());
  return sessionStorage.getItem(TAB);
}

const filesOf = (tab) => IDBKeyRange.bound([tab], [tab, []]);

export const get = async (ticket) => outcome((await store("files")).get([thisTab(), ticket]));
export const put = async (ticket, sealed) => outcome((await store("files")).put(sealed, [thisTab(), ticket]));
export const remove = async (ticket) => outcome((await store("files")).delete([thisTab(), ticket]));

export async function tickets() {
  const keys = await outcome((await store("files")).getAllKeys(filesOf(thisTab())));
  return keys.map(([, ticket]) => ticket);
}

/** Notes that this tab is in use, and clears away after those that have long been silent. */
export async function sweep() {
  const tabs = await store("tabs");
  tabs.put(Date.now(), thisTab());
  const [names, lastSeen] = await Promise.all([outcome(tabs.getAllKeys()), outcome(tabs.getAll())]);
  const forgotten = names.filter((_, at) => Date.now() - lastSeen[at] > FORGOTTEN_AFTER_MS);
  for (const tab of forgotten) tabs.delete(tab);
  const files = await store("files");
  for (const tab of forgotten) files.delete(filesOf(tab));
}
