// A WebSocket to the room that comes back by itself, after a sleep or a restart of the server.

const SILENCE_MS = 25_000; // the server speaks at least every ten seconds

export class Line {
  /** `hello` gives the first message of each connection. `onDrop` is told when one is lost. */
  constructor(address, hello, onMessage, onDrop = () => {}) {
    Object.assign(this, { address: address.href.replace(/^http/, "ws"), hello, onMessage, onDrop });
    this.stopped = new AbortController();
    // A phone that wakes may hold a socket that is dead, and does not know it.
    const wake = () => document.hidden || (Date.now() - this.heardAt > SILENCE_MS / 2 && this.connect());
    document.addEventListener("visibilitychange", wake, { signal: this.stopped.signal });
    this.connect();
  }

  connect() {
    this.hangUp();
    const socket = (this.socket = new WebSocket(this.address));
    this.heardAt = Date.now();
    this.retryIn(SILENCE_MS);
    socket.addEventListener("open", () => socket.send(JSON.stringify(this.hello())));
    socket.addEventListener("message", ({ data }) => {
      if (socket !== this.socket) return;
      this.heardAt = Date.now();
      this.retryIn(SILENCE_MS);
      this.onMessage(JSON.parse(data));
    });
    socket.addEventListener("close", () => {
      if (socket !== this.socket) return;
      this.retryIn(700 + 1500 * Math.random()); // so that a hall does not come back all at once
      this.onDrop();
    });
  }

  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  retryIn(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.connect(), delay);
  }

  hangUp() {
    const socket = this.socket;
    this.socket = undefined;
    socket?.close();
  }

  stop() {
    this.stopped.abort();
    clearTimeout(this.timer);
    this.hangUp();
  }
}

/** Reads and writes JSON in a storage, which the browser may be set to refuse. */
export function stored(storage, name) {
  let held;
  return {
    get() {
      try {
        return JSON.parse(window[storage].getItem(name)) ?? held;
      } catch {
        return held;
      }
    },
    set(value) {
      held = value;
      try {
        window[storage].setItem(name, JSON.stringify(value ?? null));
      } catch {
        // It then lasts until the page is reloaded.
      }
    },
  };
}
