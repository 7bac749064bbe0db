// A phone's picture. The server gives every place as a share of its axis.

const [WIDTH, HEIGHT, LEFT, BOTTOM, EDGE] = [340, 290, 58, 40, 13];
const [ACROSS, UP] = [WIDTH - LEFT - EDGE, HEIGHT - BOTTOM - EDGE];
const DIAMOND = "m0,-11l11,11l-11,11l-11,-11z";

function shape(tag, parent, attributes = {}, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  parent.append(made);
  return made;
}

export class Sketch {
  constructor(parent, { x, y }) {
    this.svg = shape("svg", parent, { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" });
    const words = (text, attributes) => shape("text", this.svg, { "text-anchor": "middle", ...attributes }, text);
    for (const [share, label] of x.ticks) words(label, { x: LEFT + share * ACROSS, y: EDGE + UP + 15 });
    for (const [share, label] of y.ticks) {
      const height = EDGE + (1 - share) * UP;
      words(label, { x: LEFT - 4, y: height + 4, "text-anchor": "end" });
      shape("path", this.svg, { class: "grid", d: `M${LEFT},${height}h${ACROSS}` });
    }
    words(x.title, { x: LEFT + ACROSS / 2, y: HEIGHT - 6 });
    words(y.title, { transform: `translate(11,${EDGE + UP / 2}) rotate(-90)` });
    const box = { x: LEFT, y: EDGE, width: ACROSS, height: UP };
    shape("rect", this.svg, { class: "frame", ...box });
    shape("rect", shape("clipPath", this.svg, { id: "inside" }), box);
    this.layers = [0, 1].map(() => shape("g", this.svg, { "clip-path": "url(#inside)" }));
  }

  describe(summary) {
    this.svg.setAttribute("aria-label", summary);
  }

  /** Layer 0 has the server's marks, and layer 1 the line that is being dragged. */
  draw(marks, layer = 0) {
    this.layers[layer].replaceChildren();
    for (const { shape: kind, role, points } of marks) {
      const places = points.map(([x, y]) => `${LEFT + x * ACROSS},${EDGE + (1 - y) * UP}`);
      const dot = role === "mine" ? DIAMOND : "h0";
      const d = kind === "line" ? `M${places.join("L")}` : places.map((place) => `M${place}${dot}`).join("");
      shape("path", this.layers[layer], { class: `${kind} ${role}`, d });
    }
  }

  /** Calls `move` with the half that a drag began in, and its height as a share. */
  onDrag(move) {
    this.svg.classList.add("is-dragged");
    const placeOf = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const sides = new Map(); // two fingers can hold both ends
    const follow = (event) => sides.has(event.pointerId) && move(sides.get(event.pointerId), 1 - (placeOf(event).y - EDGE) / UP);
    this.svg.addEventListener("pointerdown", (event) => {
      this.svg.setPointerCapture(event.pointerId);
      sides.set(event.pointerId, Number(placeOf(event).x > LEFT + ACROSS / 2));
      follow(event);
    });
    this.svg.addEventListener("pointermove", follow);
    this.svg.addEventListener("lostpointercapture", (event) => sides.delete(event.pointerId));
  }
}
