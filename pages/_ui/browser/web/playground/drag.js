// Turns a mouse, pen or finger on a chart into grabs, drags and taps.

const REACH = { touch: 26, other: 13 }; // pixels within which a thing can be taken hold of
const SLIP = 4; // a pointer that moves less than this has only tapped

/**
 * `tool().grab(point, reach)` gives a function that drags whatever is there by a change in data
 * coordinates, or nothing; `tool().tap(point)` gets a tap on nothing. `released` ends each gesture.
 */
export function follow(chart, tool, released) {
  let gesture;
  const grab = (event) => {
    const reach = (REACH[event.pointerType] ?? REACH.other) * chart.look.scale;
    return tool().grab(chart.pointAt(event), reach);
  };
  const isReady = () => tool() && chart.projection();
  const on = (name, listener) => chart.box.addEventListener(name, listener, { passive: false });

  on("pointerdown", (event) => {
    if (!event.isPrimary || event.button !== 0 || !isReady()) return;
    gesture = { down: event, from: chart.pointAt(event), drag: grab(event) };
    gesture.drag?.();
    chart.box.setPointerCapture(event.pointerId);
  });
  on("pointermove", (event) => {
    if (!event.isPrimary || !isReady()) return;
    if (!gesture) {
      chart.box.style.cursor = grab(event) ? "grab" : "";
      return;
    }
    const { down, from } = gesture;
    gesture.moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > SLIP;
    if (gesture.moved) gesture.drag?.(chart.pointAt(event).map((value, i) => value - from[i]));
  });
  for (const name of ["pointerup", "pointercancel"]) {
    on(name, (event) => {
      if (!event.isPrimary || !gesture) return;
      const tapped = name === "pointerup" && !gesture.drag && !gesture.moved;
      if (tapped && tool() && chart.holds(gesture.from)) tool().tap?.(gesture.from);
      gesture = undefined;
      released();
    });
  }
  // A finger that holds something must not scroll the page; anywhere else it still can.
  on("touchstart", (event) => gesture?.drag && event.preventDefault());
}
