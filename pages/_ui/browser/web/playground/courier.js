// Keeps the server told of the user's changes, with one message on its way at a time.
//
// Each message holds every change not yet answered, so a lost one costs nothing, and the answer
// names the last one seen. A slow server therefore gets fewer messages, never a queue of them.

const LEAST_GAP_MS = 60;
const FIRST_RETRY_MS = 2000;

export class Courier {
  constructor(state) {
    this.state = state;
    this.held = false; // there are changes that have not been committed
    this.due = false;
    this.patience = FIRST_RETRY_MS;
  }

  get isSettled() {
    return !this.held && !this.due && !this.awaited;
  }

  hold() {
    this.held = true;
  }

  /** Send soon, as a drag goes on. */
  stream() {
    this.due = true;
    if (!this.awaited && !this.timer) this.wait(LEAST_GAP_MS);
  }

  /** Send as finished. This does not wait its turn: the user's next click must come after it. */
  commit() {
    if (!this.held) return;
    this.held = false;
    this.post();
  }

  /** Note the server's answer; true if its state is now the one to show. */
  received(seen, send, isNewSheet) {
    this.send = send;
    if (isNewSheet) this.held = this.due = false;
    if (isNewSheet || (this.awaited && seen === this.awaited)) {
      this.awaited = undefined;
      this.patience = FIRST_RETRY_MS;
      this.stop();
      if (this.due) this.wait(LEAST_GAP_MS);
    }
    return this.isSettled;
  }

  post() {
    this.due = false;
    this.awaited = Math.random().toString(36).slice(2);
    this.send("moved", { ...structuredClone(this.state()), id: this.awaited, done: !this.held });
    this.wait(this.patience);
    this.patience = Math.min(2 * this.patience, 30 * FIRST_RETRY_MS); // each retry restarts the server's run
  }

  wait(delay) {
    this.stop();
    this.timer = setTimeout(() => this.post(), delay);
  }

  stop() {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
