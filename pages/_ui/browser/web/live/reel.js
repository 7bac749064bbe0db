// Hands a dial's frames to the parts of the page that follow it.

import { setReel } from "./dials.js";

export default function ({ data }) {
  setReel(data.dial, data);
}
