// What every page has: dropping a file, the keys for Undo, and the sidebar's folding.

import takeDrops from "./drop.js";
import foldSidebar from "./sidebar.js";
import takeUndoKeys from "./undo.js";

export default function ({ data }) {
  takeDrops();
  takeUndoKeys();
  foldSidebar(data);
}
