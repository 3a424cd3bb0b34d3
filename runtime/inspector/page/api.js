// The game's JSON API, which docs/inspector.md describes.

/**
 * @typedef {{en: string, ja: string}} Doc
 * @typedef {{name: string, doc: Doc, kind: string, shape: string, type?: string, bits?: number,
 *   oneof?: string, min?: number, max?: number, max_count?: number, max_bytes?: number,
 *   fixed_length?: boolean, key?: Field, value?: Field}} Field
 * @typedef {{name: string, doc: Doc, kind: string, multi: boolean, fields: Field[],
 *   defaults: Record<string, any>}} Type
 * @typedef {{name: string, doc: Doc, flags: boolean,
 *   values: {name: string, doc: Doc, number: number}[]}} Enum
 * @typedef {{types: Record<string, Type>, enums: Record<string, Enum>, templates: string[]}} Schema
 * @typedef {{id: string, label: string, name: string, template: string}} Summary
 * @typedef {Summary & {depth: number, children: number, expanded: boolean, parent?: Summary}} Row
 * @typedef {{value: any, template?: any, changed: string[]}} Instance
 * @typedef {{type: string, enabled: boolean, instances: Instance[]}} Component
 * @typedef {Summary & {origin: {template: string, node: number} | null, ancestors: Summary[],
 *   components: Component[], removed: string[], references: Record<string, Summary>,
 *   systems: {name: string, runs: boolean, reason: string}[]}} Entity
 * @typedef {{file: string, line: number}} Place
 * @typedef {{component: string, instance: number, field: string, places: Place[]}} Origin
 * @typedef {Place & {name: string, category: number, enabled: boolean, functions: string[],
 *   conditions: string[], reads: string[], writes: string[], matched: number | null,
 *   nanoseconds: number[]}} System
 * @typedef {{systems: System[], frames: number[], sync: number[],
 *   ambiguities: {first: string, second: string, components: string[]}[]}} Systems
 */

/** The game's answer to a request that it would not carry out. */
export class Refusal extends Error {
  /** @param {{code: string, message: string}[]} errors */
  constructor(errors) {
    super(errors.map(error => error.message).join('\n'));
    this.code = errors[0].code;
  }
}

/**
 * @param {string} name
 * @param {object} [parameters]
 * @returns {Promise<any>}
 */
export async function call(name, parameters = {}) {
  const response = await fetch(`api/${name}`, {
    method: 'POST',
    headers: {'Content-Type': 'application/json'},
    body: JSON.stringify(parameters, (_, value) => (Object.is(value, -0) ? '-0' : value)),
  });
  const reply = await response.json();
  if (!response.ok) throw new Refusal(reply.errors);
  return reply;
}

/** @param {unknown} error */
export function isGone(error) {
  return error instanceof Refusal && error.code === 'W0810';
}

/** @param {unknown} error */
export function describe(error) {
  return error instanceof Refusal ? error.message : 'The game cannot be reached.';
}
