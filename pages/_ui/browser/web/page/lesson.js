// Opens each scene of a lesson at its top, and takes a double click on the bar as one click.

let shown;

function ignoreRepeat(event) {
  if (event.detail > 1 && event.target.closest(".st-key-lesson_bar button")) event.stopPropagation();
}

export default function ({ data: { scene } }) {
  if (scene !== shown) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  shown = scene;
  document.addEventListener("click", ignoreRepeat, true);
  return () => document.removeEventListener("click", ignoreRepeat, true);
}
