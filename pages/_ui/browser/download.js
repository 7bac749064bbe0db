// Presses the hidden button that holds a finished file, once, as soon as Streamlit has drawn it.

export default function ({ data: key }) {
  const observer = new MutationObserver(press);
  function press() {
    const button = document.querySelector(`.st-key-${key} button`);
    if (!button) return;
    observer.disconnect();
    if (!button.dataset.pressed) button.click();
    button.dataset.pressed = "yes"; // a change of theme calls a component again
  }
  observer.observe(document.body, { childList: true, subtree: true });
  press();
  return () => observer.disconnect();
}
