// Building and changing elements. Text only ever becomes a text node.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {...(Node | string)} children
 */
export function make(tag, className = '', ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => unknown} action
 * @param {string} [className]
 */
export function button(label, title, action, className = '') {
  const element = make('button', className, label);
  element.type = 'button';
  element.title = title;
  element.addEventListener('click', action);
  return element;
}

/**
 * @param {string} label
 * @param {(checked: boolean) => unknown} action
 */
export function checkbox(label, action) {
  const element = make('input');
  element.type = 'checkbox';
  element.setAttribute('aria-label', label);
  element.addEventListener('change', () => action(element.checked));
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Leaves equal text alone, so that a selection in it survives.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Rebuilds an element's children when the data that they show has changed.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => (Node | string)[]} build
 */
export function showWhenChanged(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  element.replaceChildren(...build());
}

/** @param {string} fullName */
export function shortName(fullName) {
  return fullName.slice(fullName.lastIndexOf('.') + 1);
}

/**
 * A qualified C++ name, with its namespaces dimmed.
 * @param {string} name
 */
export function systemName(name) {
  const start = name.split('<')[0].lastIndexOf(':') + 1;
  return make('span', 'system-name', make('span', 'dim', name.slice(0, start)), name.slice(start));
}

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  if (nanoseconds >= 1e6) return `${(nanoseconds / 1e6).toFixed(2)} ms`;
  return `${(nanoseconds / 1e3).toFixed(nanoseconds < 1e5 ? 1 : 0)} µs`;
}

let toastTimer = 0;

/**
 * @param {string} text
 * @param {boolean} [bad]
 */
export function toast(text, bad = false) {
  const element = byId('toast');
  element.textContent = text;
  element.classList.toggle('bad', bad);
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), bad ? 8000 : 3500);
}
