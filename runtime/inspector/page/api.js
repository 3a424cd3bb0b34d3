// The game's JSON API, which docs/inspector-api.md describes.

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
 * @typedef {Summary & {depth: number, children: number, expanded: boolean, parent?: Summary,
 *   path?: string}} Row
 * @typedef {{value: any, template?: any, changed: string[], unsaved: string[]}} Instance
 * @typedef {{type: string, enabled: boolean, unsaved: boolean, instances: Instance[]}} Component
 * @typedef {{position: number[], rotation: number[], scale: number[]}} Pose
 * @typedef {Summary & {origin: {template: string, node: number} | null, ancestors: Summary[],
 *   components: Component[], removed: string[], references: Record<string, Summary>,
 *   systems: {name: string, runs: boolean, reason: string}[], pose: Pose | null}} Entity
 * @typedef {{file: string, line: number}} Place
 * @typedef {{component: string, instance: number, field: string, places: Place[]}} Origin
 * @typedef {Place & {name: string, category: number, enabled: boolean, functions: string[],
 *   conditions: string[], reads: string[], writes: string[], matched: number | null,
 *   nanoseconds: number[]}} System
 * @typedef {{name: string, kind: string, nanoseconds: number[], calls: number[]}} Zone
 * @typedef {{systems: System[], frames: number[], zones: Zone[],
 *   ambiguities: {first: string, second: string, components: string[]}[]}} Systems
 * @typedef {{code: string, message: string, file?: string, line?: number, text?: string,
 *   warning?: boolean, count?: number, blocks?: boolean}} Diagnostic
 * @typedef {{frame: number, author: string, sender: string, before: string, after: string}} Change
 * @typedef {{entity: string, component: string, instance?: number, field: string}} FieldAddress
 * @typedef {{paused: boolean, frame: number, time: number, entities: number, root: string,
 *   nanoseconds: number, templates: number, undo: string | null, redo: string | null,
 *   unsaved: number, history: {first: number, last: number} | null, diagnostics: Diagnostic[],
 *   watch: FieldAddress & {label: string, caught: Change | null} | null}} State
 */

/** The game's answer to a request that it would not carry out. */
export class Refusal extends Error {
  /** @param {Diagnostic[]} errors */
  constructor(errors) {
    super(errors.map(error => error.message).join('\n'));
    this.code = errors[0].code;
    this.errors = errors;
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

/**
 * Whether an id was refused, as no entity's or as no id at all.
 * @param {unknown} error
 */
export function isGone(error) {
  return error instanceof Refusal && (error.code === 'W0810' || error.code === 'W0807');
}

/** @param {unknown} error */
export function describe(error) {
  return error instanceof Refusal ? error.message : 'The game cannot be reached.';
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** A name for one drag, whose writes are undone together. */
export const newGesture = () => crypto.randomUUID();
