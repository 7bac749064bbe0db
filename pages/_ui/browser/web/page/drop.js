// A file that is dropped anywhere goes to the sidebar's uploader, and so through all of its checks.
// A drop on an uploader is left to that uploader. The style sheet draws the target.

const FIELD = "[data-testid=stSidebar] input[type=file]";
const UPLOADER = "[data-testid=stFileUploader]";

const isOurs = ({ dataTransfer, target }) =>
  dataTransfer?.types.includes("Files") && document.querySelector(FIELD) && !target.closest?.(UPLOADER);

const showTarget = (isShown) => document.body.classList.toggle("slopewise-dropping", Boolean(isShown));

function hover(event) {
  showTarget(isOurs(event));
  if (!isOurs(event)) return;
  event.preventDefault();
  event.stopPropagation(); // or the grid of rows would refuse it
  event.dataTransfer.dropEffect = "copy";
}

function leave({ relatedTarget }) {
  if (!relatedTarget) showTarget(false); // it has left the window, or was given up
}

function drop(event) {
  showTarget(false);
  if (!isOurs(event)) return;
  event.preventDefault();
  event.stopPropagation();
  const field = document.querySelector(FIELD);
  field.files = event.dataTransfer.files;
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

export default function () {
  const listeners = { dragenter: hover, dragover: hover, dragleave: leave, drop };
  // The same listener is added only once.
  for (const [name, listener] of Object.entries(listeners)) addEventListener(name, listener, { capture: true });
}
