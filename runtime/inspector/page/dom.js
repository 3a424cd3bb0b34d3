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
 * The second click of a double one does nothing, since the first may have put another button there.
 * @param {string} label
 * @param {string} title
 * @param {() => unknown} action
 * @param {string} [className]
 */
export function button(label, title, action, className = '') {
  const element = make('button', className, label);
  element.type = 'button';
  element.title = title;
  element.addEventListener('click', event => event.detail <= 1 && action());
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

/**
 * @param {string} label
 * @param {string} [value]
 */
export function textInput(label, value = '') {
  const element = Object.assign(make('input'), {placeholder: label, value, spellcheck: false});
  element.setAttribute('aria-label', label);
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

/**
 * Where a file says something. The whole path is in the tooltip.
 * @param {import('./api.js').Place[]} places
 */
export function placesLabel(places) {
  const text = places.map(({file, line}) => `${fileName(file)}${line ? `:${line}` : ''}`);
  const label = make('span', 'place', text.join(', '));
  label.title = places.map(({file, line}) => `${file}:${line}`).join('\n');
  return label;
}

/** @param {string} path */
export const fileName = path => path.slice(path.lastIndexOf('/') + 1);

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
