export const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes: nothing on this page is ever parsed as HTML.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function button(properties, ...children) {
  return element("button", { type: "button", ...properties }, ...children);
}

// Redraws a container only when its data changed, so that a tap in progress is not lost.
const drawnFrom = new WeakMap();
export function redraw(container, data, draw) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(container) === key) return;
  drawnFrom.set(container, key);
  const focused = [...container.querySelectorAll("button")].indexOf(document.activeElement);
  container.replaceChildren(...draw().filter(Boolean));
  container.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}
