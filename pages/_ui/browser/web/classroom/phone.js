// A student's screen. It shows what the server sends, always as text, and sends the answer back.

import { FORMS } from "./forms.js";
import { Line, stored } from "./line.js";
import { Sketch } from "./sketch.js";

const part = (id) => document.getElementById(id);
const randomText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
let line, memory, layout, sketch, showAnswer, isNewLine;

function write(id, text = "") {
  if (part(id).textContent !== text) part(id).textContent = text;
}

// The phone remembers who it is in this room, and its last answer in case the server lacks that.
function join(code, key) {
  code = code.replace(/\W/g, "").toUpperCase();
  memory = stored("localStorage", `slopewise student ${code}`);
  memory.set({ token: randomText(), ...memory.get() });
  const hello = () => {
    isNewLine = true;
    return { code, key: key ?? memory.get().key, token: memory.get().token };
  };
  line?.stop();
  line = new Line(new URL("room", location.href), hello, hear, () => write("state", "Reconnecting…"));
  write("state", "Joining…");
}

function remember(changes) {
  memory.set({ ...memory.get(), ...changes });
}

function hear(message) {
  if (message.refused) return beRefused(message);
  const { code, key, view, screen, own = {} } = message;
  if (isNewLine) {
    remember({ key });
    history.replaceState(null, "", `?room=${code}`);
    write("fault");
  }
  const { last } = memory.get();
  if ("got" in message && message.got === last?.id) {
    remember({ last: message.fault ? undefined : { ...last, isIn: true } });
  } else if (isNewLine && last && (!last.isIn || (last.round === screen?.round && !own.answer))) {
    line.send(last);
  }
  isNewLine = false;
  part("door").hidden = true;
  write("state", `Room ${code}`);
  show(screen ?? { title: "You are in", words: "Keep this page open. The first activity will appear here." }, own);
  if ("got" in message) write("fault", message.fault);
  part("view").hidden = !view;
  if (view) {
    write("view", `Open the teacher’s view: ${view[0]}`);
    part("view").href = `class?follow=${view[1]}`;
  }
}

function beRefused({ refused, may_return: mayReturn }) {
  write("fault", refused);
  if (!mayReturn) {
    line.stop();
    write("state");
    show({ title: "Join the class" }, {});
  }
  part("door").hidden = false;
}

function show(screen, own) {
  const wanted = JSON.stringify([screen.round, screen.form]);
  if (wanted !== layout) {
    layout = wanted;
    build(screen, own);
  }
  for (const id of ["title", "words", "note"]) write(id, screen[id]);
  write("said", own.said);
  showAnswer?.(own.answer);
  sketch?.describe(screen.sketch.summary);
  sketch?.draw([...screen.sketch.marks, ...(own.marks ?? [])]);
}

function build(screen, own) {
  const form = part("answer").cloneNode(); // with none of the last form's listeners
  part("answer").replaceWith(form);
  form.addEventListener("submit", (event) => event.preventDefault());
  part("sketch").replaceChildren();
  sketch = screen.sketch && new Sketch(part("sketch"), screen.sketch);
  if (screen.round) write("fault");
  const send = (answer) => {
    remember({ last: { id: randomText(), round: screen.round, answer } });
    write("said", "Sending…");
    line.send(memory.get().last);
  };
  showAnswer = screen.form && FORMS[screen.form.kind](form, screen.form, send, own.answer, sketch);
}

part("door").addEventListener("submit", (event) => {
  event.preventDefault();
  join(event.target.elements.code.value);
});

const asked = new URLSearchParams(location.search);
if (asked.get("room")) {
  part("door").elements.code.value = asked.get("room");
  join(asked.get("room"), asked.get("key"));
} else {
  part("door").hidden = false;
}
