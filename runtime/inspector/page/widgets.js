// The widgets for messages, lists and maps. Each is built once, and then updated in place.

import {describe} from './api.js';
import {button, make, placesLabel, setText, showWhenChanged} from './dom.js';
import {
  coalesced, isNumber, isReal, numberBox, scalarWidget, textBox, twoHexDigits,
} from './scalars.js';
import {typeOf, valueText} from './value_text.js';

/**
 * @typedef {import('./api.js').Field} Field
 * @typedef {import('./api.js').Type} Type
 * @typedef {import('./scalars.js').App} App
 * @typedef {import('./scalars.js').Widget} Widget
 * @typedef {(string | number | {key: any})[]} Path Field names, list indices and map keys.
 *
 * @typedef {object} Form A message that is being edited. A refused edit throws.
 * @property {App} app
 * @property {(path: Path, value: any, gesture?: string) => Promise<void>} set
 * @property {(path: Path) => Promise<void>} erase
 * @property {() => import('./api.js').Instance} instance
 * @property {(field: string) => import('./api.js').Place[]} places Where a template set the field.
 * @property {(path: Path) => void} [blame] Shows who has changed the field.
 *
 * @typedef {object} Spot A place in a form.
 * @property {Form} form
 * @property {Path} path
 * @property {(edit: Promise<void>) => Promise<boolean>} attempt Shows a refusal by the field.
 */

const PAGE = 50;

/**
 * @param {Spot} spot
 * @param {Path[0]} step
 */
const inside = (spot, step) => ({...spot, path: [...spot.path, step]});

/** @type {(spot: Spot) => import('./scalars.js').Write} */
const writer = spot => (value, gesture) => spot.attempt(spot.form.set(spot.path, value, gesture));

/** @param {Field} field */
const isSingular = field => ['single', 'optional', 'oneof'].includes(field.shape);

/**
 * Whether the message is a few numbers, such as a vector, that fit on a line.
 * @param {Type} type
 */
function isTuple({fields}) {
  return fields.length > 1 && fields.length <= 4 &&
    fields.every(field => isNumber(field) && field.shape === 'single' && field.name.length <= 3);
}

/**
 * Whether each of the field's values has rows of its own.
 * @param {App} app
 * @param {Field} field
 */
function hasRows(app, field) {
  return field.kind === 'message' && field.type !== 'warren.TemplateRef' &&
    !isTuple(typeOf(app, field));
}

/**
 * What a new element starts as.
 * @param {App} app
 * @param {Field} field
 */
function initialValue(app, field) {
  if (field.kind === 'message') return structuredClone(typeOf(app, field).defaults);
  if (field.kind === 'enum') return app.schema.enums[field.type ?? ''].values[0].number;
  if (isNumber(field)) return Math.min(field.max ?? Infinity, Math.max(field.min ?? 0, 0));
  if (field.fixed_length) return {hex: '00'.repeat(field.max_bytes ?? 0)};
  if (field.kind === 'entity') return null;
  return field.kind === 'bool' ? false : '';
}

/**
 * @param {Spot} spot
 * @param {Type} type
 * @returns {Widget}
 */
function colourWidget(spot, type) {
  const input = make('input');
  input.type = 'color';
  input.setAttribute('aria-label', 'Colour');
  const scale = isReal(type.fields[0]) ? 255 : 1;
  const channels = ['r', 'g', 'b'];
  const send = coalesced(writer(spot));
  input.addEventListener('input', () => send(Object.fromEntries(channels.map((name, i) => {
    const byte = parseInt(input.value.slice(1 + 2 * i, 3 + 2 * i), 16);
    return [name, Number((byte / scale).toFixed(4))];
  }))));
  return {
    element: input,
    update(value) {
      const byte = (/** @type {string} */ name) =>
        Math.max(0, Math.min(255, Math.round(value[name] * scale) || 0));
      input.value = `#${channels.map(byte).map(twoHexDigits).join('')}`;
    },
  };
}

/**
 * @param {Spot} spot
 * @param {Type} type
 * @returns {Widget}
 */
function tupleWidget(spot, type) {
  const names = type.fields.map(field => field.name);
  const boxes = type.fields.map(each =>
    numberBox(each, writer(inside(spot, each.name)), each.name));
  const colour = names.join().startsWith('r,g,b') ? [colourWidget(spot, type)] : [];
  return {
    element: make('span', 'inline tuple', ...[...colour, ...boxes].map(each => each.element)),
    update(value) {
      colour.forEach(each => each.update(value));
      boxes.forEach((box, i) => box.update(value[names[i]]));
    },
  };
}

/**
 * One value of the field, or one element of it.
 * @param {Spot} spot
 * @param {Field} field
 * @returns {Widget}
 */
function elementWidget(spot, field) {
  const {app} = spot.form;
  if (field.kind !== 'message') return scalarWidget(app, field, writer(spot));
  if (field.type === 'warren.TemplateRef') {
    const box = textBox(field.name, value => value?.name ?? '', writer(inside(spot, 'name')));
    box.element.setAttribute('list', 'templates');
    return {...box, element: make('span', 'inline', box.element, make('span', 'hint', 'template'))};
  }
  const type = typeOf(app, field);
  return isTuple(type) ? tupleWidget(spot, type) : messageWidget(spot.form, spot.path, type);
}

/**
 * A short fixed array of numbers, such as a matrix.
 * @param {Spot} spot
 * @param {Field} field
 * @returns {Widget}
 */
function gridWidget(spot, field) {
  const boxes = Array.from({length: field.max_count ?? 0},
    (_, i) => numberBox(field, writer(inside(spot, i)), ''));
  return {
    element: make('div', boxes.length === 9 ? 'grid three' : 'grid', ...boxes.map(b => b.element)),
    update: values => boxes.forEach((box, i) => box.update(values[i])),
  };
}

/**
 * A list, an array or a map.
 * @param {Spot} spot
 * @param {Field} field
 * @returns {Widget}
 */
function collectionWidget(spot, field) {
  const {app} = spot.form;
  const itemField = field.value ?? field;
  const list = make('div', 'items');
  /** @type {(Widget & {name: string})[]} */
  let rows = [];
  /** @type {any[]} */
  let items = [];
  let limit = PAGE;

  const newKey = make('input', 'key');
  newKey.placeholder = 'New key';
  newKey.hidden = !field.key;
  const add = button('Add', 'Add an element', async () => {
    const key = field.key?.kind === 'bool' ? newKey.value === 'true' : newKey.value;
    if (field.key && items.some(item => String(item.key) === String(key))) return;
    const target = inside(spot, field.key ? {key} : items.length);
    if (await writer(target)(initialValue(app, itemField))) newKey.value = '';
  }, 'quiet');
  const more = button('Show more', '', () => {
    limit += 4 * PAGE;
    update(items);
  }, 'quiet');
  const count = make('span', 'hint');

  const newRow = (/** @type {Path[0]} */ step, /** @type {string} */ name) => {
    const target = inside(spot, step);
    const widget = elementWidget(target, itemField);
    const remove = () => spot.attempt(spot.form.erase(target.path));
    const element = make('div', 'item', make('span', 'index', name), widget.element);
    if (field.shape !== 'array') element.append(button('×', 'Remove', remove, 'quiet'));
    return {element, update: widget.update, name};
  };
  const update = (/** @type {any[]} */ values) => {
    items = values;
    const before = rows;
    rows = items.slice(0, limit).map((item, i) => {
      const name = field.key ? valueText(app, field.key, item.key) : String(i);
      const step = field.key ? {key: item.key} : i;
      const row = before[i]?.name === name ? before[i] : newRow(step, name);
      row.update(field.key ? item.value : item);
      if (row !== before[i]) list.insertBefore(row.element, before[i]?.element ?? null);
      return row;
    });
    before.forEach((row, i) => row === rows[i] || row.element.remove());
    add.hidden = field.shape === 'array' || items.length === field.max_count;
    more.hidden = items.length <= limit;
    setText(count, `${items.length} ${field.max_count ? `of ${field.max_count}` : 'in all'}`);
  };
  return {element: make('div', '', list, make('div', 'inline', newKey, add, more, count)), update};
}

/**
 * A field that may be unset.
 * @param {Spot} spot
 * @param {Field} field
 * @param {Type} owner
 * @returns {Widget}
 */
function optionalWidget(spot, field, owner) {
  // It is made once there is a value, since a message may contain itself.
  /** @type {Widget | undefined} */
  let widget;
  const set = button('Set', 'Give it a value', async () => {
    const rivals = owner.fields.filter(each => field.oneof && each.oneof === field.oneof);
    const holder = {...spot, path: spot.path.slice(0, -1)};
    for (const rival of rivals) await writer(inside(holder, rival.name))(null);
    await writer(spot)(initialValue(spot.form.app, field));
  }, 'quiet');
  const absent = make('span', 'inline', make('span', 'dim', 'unset'), set,
    make('span', 'hint', field.oneof ? `one of ${field.oneof}` : ''));
  const present = make('div', 'item', button('Unset', '', () => writer(spot)(null), 'quiet'));
  return {
    element: make('div', '', absent, present),
    update(value) {
      present.hidden = value === undefined;
      absent.hidden = value !== undefined;
      if (value === undefined) return;
      if (!widget) {
        widget = elementWidget(spot, field);
        present.prepend(widget.element);
      }
      widget.update(value);
    },
  };
}

/**
 * @param {Spot} spot
 * @param {Field} field
 * @param {Type} owner
 */
function fieldWidget(spot, field, owner) {
  if (field.shape === 'array' && isNumber(field) && (field.max_count ?? 0) <= 16) {
    return gridWidget(spot, field);
  }
  if (!isSingular(field)) return collectionWidget(spot, field);
  const always = field.shape === 'single' || (field.kind === 'entity' && !field.oneof);
  return always ? elementWidget(spot, field) : optionalWidget(spot, field, owner);
}

/**
 * Shows, when the field differs from the template, what that gave it and where.
 * @param {Spot} spot
 * @param {Field} field
 * @param {HTMLElement} row
 */
function templateNote(spot, field, row) {
  const {form, path} = spot;
  const note = make('div', 'template-note');
  const name = path.join('.');
  const whole = !isSingular(field) || !hasRows(form.app, field);
  const covers = (/** @type {string} */ other) =>
    other === name || (whole && other.startsWith(`${name}.`));
  const within = (/** @type {any} */ top) =>
    path.reduce((message, step) => message?.[String(step)], top);
  const save = async () => {
    if (await writer(spot)(within(form.instance().value) ?? null)) form.app.save();
  };
  const update = () => {
    const {changed, unsaved, template} = form.instance();
    const differs = changed.some(covers);
    const value = within(template);
    // A vector's parts may each have been written in a different file.
    const parts = changed.filter(covers).flatMap(form.places);
    const places = (parts.length > 0 ? parts : form.places(name)).filter((place, i, all) =>
      all.findIndex(other => other.file === place.file && other.line === place.line) === i);
    row.classList.toggle('changed', differs);
    row.classList.toggle('unsaved', unsaved.some(covers));
    // It keeps its room, so that a value which flickers does not shake the rows below.
    if (differs) note.classList.add('used');
    showWhenChanged(note, differs && [value, places], () => (differs ? [
      make('span', 'was', 'template ', make('code', '', valueText(form.app, field, value))),
      placesLabel(places),
      button('Revert', "Use the template's value", () => writer(spot)(value ?? null), 'quiet'),
      button('Save', 'Write this value to a template', save, 'quiet'),
    ] : []));
  };
  return {element: note, update};
}

/**
 * @param {Form} form
 * @param {Path} path
 * @param {Field} field
 * @param {Type} owner
 * @returns {Widget}
 */
function fieldRow(form, path, field, owner) {
  const error = make('div', 'error');
  error.setAttribute('role', 'alert');
  /** @type {Spot} */
  const spot = {
    form,
    path,
    attempt: edit => edit.then(() => '', describe).then(fault => {
      setText(error, fault);
      return fault === '';
    }),
  };
  const widget = fieldWidget(spot, field, owner);
  const label = make('div', 'label', make('span', '', field.name));
  label.addEventListener('pointerenter', () => {
    const places = form.places(path.join('.')).map(({file, line}) => `${file}:${line}`);
    label.title = [field.type ?? `${field.kind}${field.bits ?? ''}`, ...places].join('\n');
  });
  const {blame} = form;
  if (blame) label.append(button('?', 'Who changed this?', () => blame(path), 'quiet blame'));
  const row = make('div', 'field', label);
  row.dataset.field = field.name;
  row.addEventListener('keydown', event => event.key === 'Escape' && setText(error, ''));
  const note = templateNote(spot, field, row);
  const doc = make('div', 'doc', form.app.doc(field.doc));
  row.append(make('div', 'value', widget.element, error, note.element, doc));
  const wide = hasRows(form.app, field.value ?? field);
  // A list is compared with the template as a whole.
  const compared = path.every(step => typeof step === 'string');
  return {
    element: row,
    update(value) {
      row.classList.toggle('nested', wide && value !== undefined && value.length !== 0);
      widget.update(value);
      if (compared) note.update();
    },
  };
}

/**
 * A row for each field of the message at `path`.
 * @param {Form} form
 * @param {Path} path
 * @param {Type} type
 * @returns {Widget}
 */
export function messageWidget(form, path, type) {
  const rows = type.fields.map(field => fieldRow(form, [...path, field.name], field, type));
  return {
    element: make('div', 'fields', ...rows.map(row => row.element)),
    update: value => rows.forEach((row, i) => row.update(value[type.fields[i].name])),
  };
}
