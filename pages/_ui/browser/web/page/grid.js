// A grid that has to be drawn anew, to drop a value from view, is scrolled to where the last was.

const SCROLLER = ".dvn-scroller";
let last = {};

export default function grid({ data: { key, rows } }) {
  const find = () => document.querySelector(`.st-key-${key} ${SCROLLER}`);
  let isRestoring = last.rows === rows && last.key !== key;
  const restore = () => {
    if (!isRestoring) return;
    const scroller = find();
    if (!scroller || scroller.scrollHeight <= last.top) return void requestAnimationFrame(restore);
    isRestoring = false;
    scroller.scrollTo(last.left, last.top);
  };
  const remember = ({ target }) => {
    if (isRestoring || target !== find()) return;
    last = { key, rows, top: target.scrollTop, left: target.scrollLeft };
  };
  restore();
  addEventListener("scroll", remember, { capture: true });
  return () => {
    isRestoring = false;
    removeEventListener("scroll", remember, { capture: true });
  };
}
