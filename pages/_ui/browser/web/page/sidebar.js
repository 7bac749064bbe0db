// Folds the sidebar for Presentation, and on a phone once a page is chosen. Streamlit would put the
// user's last click on it before either.

let last = { isPresenting: false };

const sidebar = () => document.querySelector("[data-testid=stSidebar]");

function show(isWanted) {
  if (sidebar()?.dataset.collapsed !== `${isWanted}`) return;
  const control = isWanted ? "[data-testid=stExpandSidebarButton]" : "[data-testid=stSidebarCollapseButton] button";
  document.querySelector(control)?.click();
}

export default function (data) {
  const isPhone = matchMedia("(max-width: 768px)").matches;
  if (isPhone && data.page !== last.page) show(false);
  else if (!isPhone && data.isPresenting !== last.isPresenting) show(!data.isPresenting);
  last = data;
}
