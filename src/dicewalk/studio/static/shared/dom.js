// Building and finding elements. Text that is passed here is always set as text.

export const byId = (id) => document.getElementById(id);

/** An element. A key such as `onclick` is a handler, and false or null leaves a key out. */
export function element(tag, keys = {}, ...children) {
  return fill(document.createElement(tag), keys, children);
}

export function shape(tag, keys = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), keys, children);
}

function fill(node, keys, children) {
  for (const [key, value] of Object.entries(keys)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const button = (text, onclick, keys = {}) =>
  element("button", { type: "button", onclick, ...keys }, text);

/** Replace a container's content. Whatever has the same `data-key` afterwards keeps the focus. */
export function redraw(container, ...children) {
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  container.replaceChildren(...present(children));
  if (key) container.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

/** The library's messages begin in lower case, to follow "error:". */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
