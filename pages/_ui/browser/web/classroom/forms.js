// The ways to answer. Each builds its inputs once, and returns a function that is told of the
// answer that the server holds. So what a student is typing is never overwritten.

function add(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function input(parent, label, properties) {
  return add("input", add("label", parent, { textContent: label }), properties);
}

function submitButton(form, text, act) {
  const button = add("button", form, { textContent: text });
  form.addEventListener("submit", act);
  return button;
}

export const FORMS = {
  fields(form, { fields, button }, send, answer) {
    const inputs = fields.map(({ label, hint, is_signed: isSigned }, at) =>
      input(form, label, { placeholder: hint, inputMode: isSigned ? "text" : "decimal", maxLength: 30, autocomplete: "off", value: answer?.[at] ?? "" }),
    );
    submitButton(form, button, () => send(inputs.map(({ value }) => value)));
    return () => {};
  },

  choice(form, { options }, send) {
    const buttons = options.map((textContent) => add("button", form, { type: "button", textContent }));
    buttons.forEach((each, at) => each.addEventListener("click", () => send([at])));
    return (answer) => buttons.forEach((each, at) => each.setAttribute("aria-pressed", answer?.[0] === at));
  },

  button(form, { button }, send) {
    const made = submitButton(form, button, () => send([]));
    return (answer) => (made.hidden = Boolean(answer));
  },

  line(form, { handles, stops, button }, send, answer, sketch) {
    const last = stops.length - 1;
    const ends = ["Left end", "Right end"].map((label, at) => {
      const made = input(form, label, { type: "range", min: 0, max: last });
      made.value = (answer?.[at] ?? 0.5) * last;
      return made;
    });
    const heights = () => ends.map(({ value }) => value / last);
    const draw = () => {
      const points = heights().map((height, at) => [handles[at], height]);
      sketch.draw([{ shape: "line", role: "mine", points }, { shape: "dots", role: "mine", points }], 1);
      for (const end of ends) end.setAttribute("aria-valuetext", stops[end.value]);
    };
    form.addEventListener("input", draw);
    sketch.onDrag((side, share) => {
      ends[side].value = share * last;
      draw();
    });
    draw();
    submitButton(form, button, () => send(heights()));
    return () => {};
  },
};
