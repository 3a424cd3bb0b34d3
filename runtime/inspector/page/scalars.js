// The widgets for one value. The game checks what is typed, so it is sent as text.

import {newGesture} from './api.js';
import {button, checkbox, make, setText} from './dom.js';

/**
 * @typedef {import('./api.js').Field} Field
 * @typedef {{element: HTMLElement, update(value: any): void}} Widget
 * @typedef {(value: any, gesture?: string) => Promise<boolean>} Write Resolves to whether the value
 *   was accepted.
 *
 * @typedef {object} App What the page's parts share.
 * @property {import('./api.js').Schema} schema
 * @property {(doc: import('./api.js').Doc) => string} doc Its text in the chosen language.
 * @property {Map<string, string>} labels What the entities on show are called, by id.
 * @property {(id: string) => void} select
 * @property {(id: string) => void} choose Selects it, or ends a pick with it.
 * @property {boolean} paused
 * @property {() => Promise<string | null>} pick Waits for a click on an entity.
 * @property {(name: string, parameters: object) => Promise<any>} act Makes a call and refreshes.
 *   It shows a refusal, and then gives null.
 * @property {() => Promise<void>} refresh
 * @property {() => void} save Shows the unsaved edits.
 */

let gesture = newGesture();
for (const name of ['pointerdown', 'keydown']) {
  document.addEventListener(name, () => (gesture = newGesture()), true);
}

/**
 * Sends one value at a time, and of those that come meanwhile only the last. Those between two
 * presses of the pointer or of a key are one gesture.
 * @param {(value: any, gesture: string) => Promise<unknown>} write
 */
export function coalesced(write) {
  /** @type {[any, string] | null} */
  let waiting = null;
  let busy = false;
  return async (/** @type {any} */ value) => {
    waiting = [value, gesture];
    if (busy) return;
    busy = true;
    while (waiting) {
      const next = waiting;
      waiting = null;
      await write(...next);
    }
    busy = false;
  };
}

/**
 * A box that follows the game, except while it holds typing that has not been accepted.
 * @param {string} label
 * @param {(value: any, editing: boolean) => string} format
 * @param {(text: string) => Promise<boolean>} write
 */
export function textBox(label, format, write) {
  const input = make('input');
  input.spellcheck = false;
  input.setAttribute('aria-label', label);
  /** @type {any} */
  let current;
  let typed = false;
  const show = () => {
    const text = format(current, document.activeElement === input);
    if (typed || input.value === text) return;
    const selected = input.selectionStart !== input.selectionEnd;
    input.value = text;
    if (selected && document.activeElement === input) input.select();
  };
  const abandon = () => {
    typed = false;
    delete input.dataset.typed;
    input.removeAttribute('aria-invalid');
    show();
  };
  const commit = async () => {
    const text = input.value;
    const accepted = await write(text);
    if (input.value !== text) return;
    if (accepted || document.activeElement !== input) abandon();
    else input.setAttribute('aria-invalid', 'true');
  };
  input.addEventListener('input', () => {
    typed = true;
    input.dataset.typed = '';
    input.removeAttribute('aria-invalid');
  });
  input.addEventListener('focus', () => {
    show();
    input.select();
  });
  input.addEventListener('blur', () => {
    if (typed && !input.hasAttribute('aria-invalid')) commit();
    else abandon();
  });
  input.addEventListener('keydown', event => {
    if (event.key === 'Escape') abandon();
    if (event.key === 'Enter' && typed && !event.isComposing) commit();
  });
  return {
    element: input,
    update(/** @type {any} */ value) {
      current = value;
      show();
    },
  };
}

/** @param {Field} field */
export function isReal(field) {
  return field.kind === 'float' || field.kind === 'double';
}

/** @param {Field} field */
export function isNumber(field) {
  return isReal(field) || field.kind === 'int' || field.kind === 'uint';
}

/**
 * @param {any} value
 * @param {boolean} [exact]
 */
export function numberText(value, exact = false) {
  if (Object.is(value, -0)) return '-0';
  const round = !exact && typeof value === 'number' && !Number.isInteger(value);
  return String(round ? Number(value.toPrecision(Math.abs(value) < 1e5 ? 5 : 9)) : value ?? '');
}

/** @param {Field} field */
function limitsText(field) {
  const {min, max} = field;
  if (min !== undefined && max !== undefined) return `${min} to ${max}`;
  if (min !== undefined) return `≥ ${min}`;
  return max !== undefined ? `≤ ${max}` : '';
}

/**
 * A number, with a grip that changes it when dragged.
 * @param {Field} field
 * @param {Write} write
 * @param {string} gripText
 * @returns {Widget}
 */
export function numberBox(field, write, gripText) {
  const box = textBox(field.name, numberText, text => write(text.trim()));
  const grip = make('span', 'grip', gripText);
  grip.title = 'Drag to change';
  const send = coalesced(write);
  let current = 0;
  grip.addEventListener('pointerdown', down => {
    const start = current;
    if (!(Math.abs(start) <= Number.MAX_SAFE_INTEGER)) return;
    const step = isReal(field) ? Math.max(0.01, Math.abs(start) / 200) : 0.25;
    const least = field.min ?? (field.kind === 'uint' ? 0 : -Infinity);
    grip.setPointerCapture(down.pointerId);
    grip.onpointermove = move => {
      const moved = start + (move.clientX - down.clientX) * step;
      const value = isReal(field) ? Number(moved.toFixed(3)) : Math.round(moved) + 0;
      send(Math.min(field.max ?? Infinity, Math.max(least, value)));
    };
    grip.onlostpointercapture = () => (grip.onpointermove = null);
  });
  return {
    element: make('span', field.bits === 64 ? 'number long' : 'number', grip, box.element),
    update(value) {
      current = Number(value);
      box.update(value);
    },
  };
}

/**
 * @param {Field} field
 * @param {Write} write
 * @returns {Widget}
 */
function numberWidget(field, write) {
  const box = numberBox(field, write, '↔');
  const element = make('span', 'inline', box.element);
  const slider = make('input');
  if (Number.isFinite(field.min) && Number.isFinite(field.max)) {
    const range = Number(field.max) - Number(field.min);
    const step = isReal(field) ? 10 ** Math.floor(Math.log10(range / 100)) : 1;
    Object.assign(slider, {type: 'range', min: field.min, max: field.max, step});
    slider.setAttribute('aria-label', field.name);
    const send = coalesced(write);
    slider.addEventListener('input', () => send(slider.value));
    element.append(slider);
  }
  element.append(make('span', 'hint', limitsText(field)));
  return {
    element,
    update(value) {
      box.update(value);
      if (!slider.matches(':active')) slider.value = String(value);
    },
  };
}

/**
 * Bytes are edited as hex digits. So is a string that is not UTF-8 or has a control character,
 * which a text box would spoil.
 * @param {Field} field
 * @param {Write} write
 * @returns {Widget}
 */
function textWidget(field, write) {
  const hint = make('span', 'hint');
  let hex = field.kind === 'bytes';
  const format = (/** @type {any} */ value) => {
    const control = typeof value === 'string' && [...value].some(letter => letter < ' ');
    hex = field.kind === 'bytes' || control || value?.hex !== undefined;
    const size = `${field.fixed_length ? '' : '≤ '}${field.max_bytes} bytes`;
    setText(hint, [hex ? 'hex' : '', field.max_bytes ? size : ''].filter(Boolean).join(', '));
    if (!control) return value?.hex ?? value ?? '';
    return [...new TextEncoder().encode(value)].map(twoHexDigits).join('');
  };
  const box = textBox(field.name, format, text => write(hex ? {hex: text.trim()} : text));
  return {element: make('span', 'inline', box.element, hint), update: box.update};
}

/** @param {number} byte */
export function twoHexDigits(byte) {
  return byte.toString(16).padStart(2, '0');
}

/**
 * @param {App} app
 * @param {Field} field
 * @param {Write} write
 * @returns {Widget}
 */
function enumWidget(app, field, write) {
  const select = make('select');
  select.setAttribute('aria-label', field.name);
  const {values} = app.schema.enums[field.type ?? ''];
  for (const {name, number} of values) select.add(new Option(name, String(number)));
  const unknown = new Option();
  const hint = make('span', 'hint');
  select.addEventListener('change', async () => {
    await write(Number(select.value));
    select.blur();
  });
  return {
    element: make('span', 'inline', select, hint),
    update(value) {
      const known = values.find(each => each.number === value);
      setText(hint, known ? app.doc(known.doc) : 'not a value of the enum');
      if (document.activeElement === select) return;
      if (known) unknown.remove();
      else select.add(Object.assign(unknown, {text: String(value), value: String(value)}));
      select.value = String(value);
    },
  };
}

/**
 * @param {App} app
 * @param {Field} field
 * @param {Write} write
 * @returns {Widget}
 */
function flagsWidget(app, field, write) {
  let current = 0;
  const element = make('span', 'inline wrap');
  const flags = app.schema.enums[field.type ?? ''].values.filter(flag => flag.number !== 0);
  const boxes = flags.map(({name, number, doc}) => {
    const box = checkbox(name, on => write(current = on ? current | number : current & ~number));
    const chip = make('label', 'chip', box, name);
    chip.title = app.doc(doc);
    element.append(chip);
    return box;
  });
  return {
    element,
    update(value) {
      current = value;
      flags.forEach(({number}, i) => (boxes[i].checked = (value & number) === number));
    },
  };
}

/**
 * @param {App} app
 * @param {Write} write
 * @returns {Widget}
 */
function referenceWidget(app, write) {
  const link = make('a', 'reference');
  const pick = button('Pick', 'Then click an entity', async () => {
    const id = await app.pick();
    if (id !== null) write(id);
  }, 'quiet');
  const clear = button('Clear', 'Refer to nothing', () => write(null), 'quiet');
  return {
    element: make('span', 'inline', link, pick, clear),
    update(id) {
      setText(link, id ? `${app.labels.get(id) ?? ''} #${id}` : 'none');
      if (id) link.href = entityLink(id);
      else link.removeAttribute('href');
      clear.hidden = !id;
    },
  };
}

/**
 * The page's address with an entity selected.
 * @param {string} id
 */
export function entityLink(id) {
  const fragment = new URLSearchParams(location.hash.slice(1));
  fragment.set('entity', id);
  return `#${fragment}`;
}

/**
 * @param {App} app
 * @param {Field} field Of any kind but a message.
 * @param {Write} write
 * @returns {Widget}
 */
export function scalarWidget(app, field, write) {
  if (isNumber(field)) return numberWidget(field, write);
  if (field.kind === 'entity') return referenceWidget(app, write);
  if (field.kind === 'enum') {
    return (app.schema.enums[field.type ?? ''].flags ? flagsWidget : enumWidget)(app, field, write);
  }
  if (field.kind !== 'bool') return textWidget(field, write);
  const box = checkbox(field.name, write);
  return {element: make('span', 'inline', box), update: value => (box.checked = value)};
}
