// The teacher's tab: it keeps a copy of the room, and has the page drawn again as answers arrive.

import { Line, stored } from "./line.js";

const [SOON_MS, ASK_AGAIN_MS] = [120, 1500];
const copy = stored("sessionStorage", "slopewise room");
let line, page, secret, heard, timer;
let askedAt = 0;

export default function host({ data, setTriggerValue: send }) {
  page = { drawn: data.version, send };
  askedAt = 0;
  clearTimeout(timer);
  if (data.secret === secret) return void (timer = setTimeout(catchUp, SOON_MS));
  line?.stop();
  [secret, heard] = [data.secret, undefined];
  const hello = () => ({ secret, kept: copy.get()?.secret === secret ? copy.get().kept : "" });
  line = new Line(new URL(data.path, location.href), hello, hear);
}

function hear({ version, kept, refused, may_return: mayReturn }) {
  if (mayReturn) return;
  if (refused) {
    line.stop();
    copy.set(undefined);
    [secret, heard] = [];
    return page.send("lost", refused);
  }
  copy.set({ secret, kept });
  heard = version;
  catchUp();
}

// One run at a time, however fast the answers come.
function catchUp() {
  clearTimeout(timer);
  if (heard === undefined || heard === page.drawn) return;
  if (Date.now() - askedAt >= ASK_AGAIN_MS) {
    askedAt = Date.now();
    page.send("changed", askedAt);
  }
  timer = setTimeout(catchUp, ASK_AGAIN_MS);
}
