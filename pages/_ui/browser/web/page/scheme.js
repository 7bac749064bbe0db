// Streamlit draws popovers outside the element that says whether the theme is light or dark. The
// body is told too, or their focus rings and `light-dark()` colours would always be the light ones.

const app = () => document.querySelector("[data-testid=stApp]");

function copyScheme() {
  document.body.style.colorScheme = getComputedStyle(app()).colorScheme;
}

const changes = new MutationObserver(copyScheme);

export function watchScheme() {
  changes.observe(app(), { attributeFilter: ["class"] });
  copyScheme();
}
