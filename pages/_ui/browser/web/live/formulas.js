// Typesets TeX with Streamlit's own rehype-katex, which works on a syntax tree and not on the page.

const NAMESPACES = { svg: "http://www.w3.org/2000/svg", math: "http://www.w3.org/1998/Math/MathML" };
const ATTRIBUTES = { className: "class", ariaHidden: "aria-hidden" };

let transform;

/** The file is a private part of Streamlit, so it may be gone or have changed. */
export async function loadKatex(address) {
  try {
    transform ??= (await import(new URL(address, document.baseURI).href)).default();
  } catch (error) {
    console.warn("Formulas are shown as TeX.", error);
  }
}

/** Fills each element in `box` that has its TeX in `data-tex`: typeset, or else with the TeX itself. */
export function typeset(box) {
  for (const place of box.querySelectorAll("[data-tex]")) {
    try {
      place.append(...nodesOf(place.dataset.tex).map((node) => built(node, place.namespaceURI)));
    } catch {
      place.textContent = place.dataset.tex;
    }
  }
}

function nodesOf(tex) {
  const children = [{ type: "text", value: tex }];
  const formula = { type: "element", tagName: "span", properties: { className: ["math-display"] }, children };
  const tree = { type: "root", children: [formula] };
  transform(tree, { message: console.warn });
  return tree.children;
}

function built({ type, value, tagName, properties, children }, outerNamespace) {
  if (type === "text") return value;
  const made = document.createElementNS(NAMESPACES[tagName] ?? outerNamespace, tagName);
  for (const [name, given] of Object.entries(properties)) {
    made.setAttribute(ATTRIBUTES[name] ?? name, [given].flat().join(" "));
  }
  made.append(...children.map((child) => built(child, made.namespaceURI)));
  return made;
}
