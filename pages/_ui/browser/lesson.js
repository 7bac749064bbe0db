// Opens each scene of a lesson at its top, and takes a double click on the bar as one click.

function ignoreRepeat(event) {
  if (event.detail > 1 && event.target.closest(".st-key-lesson_bar button")) event.stopPropagation();
}

export default function ({ data }) {
  const { scene } = JSON.parse(new TextDecoder().decode(data));
  if (scene !== window.slopewiseScene) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  window.slopewiseScene = scene;
  document.addEventListener("click", ignoreRepeat, true);
  return () => document.removeEventListener("click", ignoreRepeat, true);
}
