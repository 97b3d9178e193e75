// Labelled controls. Each calls `set` with its new value, and is known to `redraw` by `data-key`.

import { element } from "./dom.js";

const labelled = (label, control) =>
  element("label", { class: "field" }, element("span", {}, label), control);

/** An empty field gives null. A number that is out of bounds is pointed out, and not passed on. */
export function number(label, value, set, keys = {}) {
  const onchange = ({ target }) => {
    if (target.reportValidity()) set(target.value === "" ? null : target.valueAsNumber);
  };
  const all = { type: "number", min: 0, value, onchange, "data-key": label, ...keys };
  return labelled(label, element("input", all));
}

export function text(label, value, set, keys = {}) {
  const onchange = ({ target }) => set(target.value.trim());
  const all = { type: "text", autocomplete: "off", value, onchange, "data-key": label, ...keys };
  return labelled(label, element("input", all));
}

/** `choices` are pairs of a value and its words. */
export function select(label, value, choices, set, keys = {}) {
  const options = choices.map(([each, words]) =>
    element("option", { selected: each === value, value: each }, words),
  );
  const onchange = ({ target }) => set(choices[target.selectedIndex][0]);
  return labelled(label, element("select", { onchange, "data-key": label, ...keys }, options));
}

export function check(label, checked, set, keys = {}) {
  const onchange = ({ target }) => set(target.checked);
  const all = { type: "checkbox", checked: Boolean(checked), onchange, "data-key": label, ...keys };
  return element("label", { class: "check" }, element("input", all), element("span", {}, label));
}

/** Radio buttons, set side by side as one control. */
export function segments(label, value, choices, set) {
  const radios = choices.map(([each, words]) => {
    const keys = { name: label, checked: each === value, "data-key": `${label} ${each}` };
    const radio = element("input", { type: "radio", onchange: () => set(each), ...keys });
    return element("label", {}, radio, element("span", {}, words));
  });
  return element("div", { class: "segments", role: "radiogroup", "aria-label": label }, radios);
}

export const upTo = (count, first = 1) => Array.from({ length: count }, (_, n) => n + first);
