// Presses the hidden button that holds a finished file, once, as soon as Streamlit has drawn it.

const pressed = new Set();

export default function ({ data: { key } }) {
  const observer = new MutationObserver(press);
  function press() {
    const button = document.querySelector(`.st-key-${key} button`);
    if (!button) return;
    observer.disconnect();
    // A new theme or run calls a component again, and may have drawn the button afresh.
    if (!pressed.has(key)) button.click();
    pressed.add(key);
  }
  observer.observe(document.body, { childList: true, subtree: true });
  press();
  return () => observer.disconnect();
}
