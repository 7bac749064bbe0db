// Opens each scene of a lesson at its top.

let shown;

export default function ({ data: { scene } }) {
  if (scene !== shown) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  shown = scene;
}
