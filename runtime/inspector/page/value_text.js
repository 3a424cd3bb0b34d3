// Values as text.

import {numberText} from './scalars.js';

/**
 * @typedef {import('./api.js').Field} Field
 * @typedef {import('./scalars.js').App} App
 */

/**
 * @param {App} app
 * @param {Field} field
 */
export const typeOf = (app, field) => app.schema.types[field.type ?? ''];

/**
 * A value on one line.
 * @param {App} app
 * @param {Field} field
 * @param {any} value
 * @returns {string}
 */
export function valueText(app, field, value) {
  if (value === undefined) return 'unset';
  if (Array.isArray(value)) {
    const texts = value.slice(0, 16).map(item => (field.key && field.value
      ? `${valueText(app, field.key, item.key)}: ${valueText(app, field.value, item.value)}`
      : valueText(app, field, item)));
    return `[${texts.join(', ')}${value.length > texts.length ? ', …' : ''}]`;
  }
  if (field.kind === 'message') {
    const texts = typeOf(app, field).fields.map(each => valueText(app, each, value[each.name]));
    return texts.length === 1 ? texts[0] : `(${texts.join(', ')})`;
  }
  if (field.kind === 'entity') return value ? `${app.labels.get(value) ?? ''} #${value}` : 'none';
  if (field.kind === 'enum') {
    const {values, flags} = app.schema.enums[field.type ?? ''];
    const exact = values.find(({number}) => number === value);
    const set = values.filter(({number}) => flags && number && (value & number) === number);
    return exact?.name ?? (set.map(flag => flag.name).join(' | ') || String(value));
  }
  if (field.kind === 'string' || field.kind === 'bytes') return value.hex ?? JSON.stringify(value);
  return numberText(value);
}
