// The systems in order, with their timings and ambiguities.

import {call} from './api.js';
import {drawChart} from './chart.js';
import {
  byId, checkbox, duration, make, placesLabel, setText, shortName, showWhenChanged, systemName,
} from './dom.js';

/**
 * @typedef {import('./api.js').System} System
 * @typedef {import('./api.js').Zone} Zone
 * @typedef {import('./scalars.js').App} App
 */

const CATEGORIES = new Map([
  [-40000, 'Early'], [-30000, 'Pre-physics'], [-20000, 'Physics'], [-10000, 'Post-physics'],
  [0, 'Default priority'], [10000, 'Post-gameplay'], [20000, 'Transform'],
  [30000, 'Post-transform'],
]);
const FEW_AMBIGUITIES = 3;
/** The kinds of work between systems, in the order in which they are listed. */
const ZONE_KINDS = new Map([
  ['handler', 'Handlers'], ['hook', 'Hooks and observers'], ['commands', 'Commands'],
  ['extension', 'Extensions'], ['upkeep', "The world's own work"],
]);

/**
 * Neighbours get hues that are far apart.
 * @param {number} index
 */
const colourOf = index => `oklch(0.74 0.11 ${(115 + index * 137.5) % 360})`;

/** @param {number[]} values */
const mean = values => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/**
 * The cells for a row's timings, and the function that fills them.
 * @param {string} colour
 */
function timingCells(colour) {
  const [matched, usual, worst] = [0, 1, 2].map(() => make('td', 'figure'));
  const bar = make('div', 'bar');
  bar.style.background = colour;
  return {
    cells: [matched, usual, worst, make('td', 'share', bar)],
    /** @type {(count: string, nanoseconds: number[], longest: number) => void} */
    show(count, nanoseconds, longest) {
      const most = Math.max(0, ...nanoseconds);
      setText(matched, count);
      setText(usual, most > 0 ? duration(mean(nanoseconds)) : '');
      setText(worst, most > 0 ? duration(most) : '');
      bar.style.width = `${100 * mean(nanoseconds) / longest}%`;
    },
  };
}

/**
 * Most conditions are `Required`, so that goes unsaid. Every entity meets the one for its id.
 * @param {string} term
 */
function conditionChip(term) {
  if (term === 'Required<EntityID>') return [];
  return [make('code', '', term.replace(/^Required<(.*)>$/, '$1')), ' '];
}

/** @param {string} colour */
function swatch(colour) {
  const element = make('span', 'swatch');
  element.style.background = colour;
  return element;
}

export class SystemsView {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    /** @type {ReturnType<typeof timingCells>[]} One for each system, then for each zone. */
    this.timings = [];
  }

  async refresh() {
    /** @type {import('./api.js').Systems} */
    const {systems, frames, zones: heard, ambiguities} = await call('systems');
    const zones = [...ZONE_KINDS.keys()].flatMap(kind => heard.filter(zone => zone.kind === kind));
    const fixed = systems.map(system => ({...system, matched: null, nanoseconds: null}));
    showWhenChanged(byId('systems'), [fixed, zones.map(zone => zone.name)],
      () => this.#rows(systems, zones));
    const all = [...systems, ...zones];
    const longest = Math.max(1, ...all.map(each => mean(each.nanoseconds)));
    all.forEach((each, i) => {
      const count = 'calls' in each
        ? `${each.calls.reduce((sum, calls) => sum + calls, 0).toLocaleString('en')} calls`
        : each.matched?.toLocaleString('en') ?? 'once';
      this.timings[i].show(count, each.nanoseconds, longest);
    });

    drawChart(/** @type {HTMLCanvasElement} */ (byId('chart')),
      all.map((each, i) => ({colour: colourOf(i), values: each.nanoseconds})));
    setText(byId('chart-note'), frames.length > 0
      ? `frames ${frames[0]} to ${frames[frames.length - 1]}, summed over threads`
      : 'no frame yet');

    byId('ambiguities').hidden = ambiguities.length === 0;
    showWhenChanged(byId('ambiguities'), ambiguities, () => [Object.assign(make('details', '',
      make('summary', '', make('span', 'badge amber', `${ambiguities.length} ambiguous`),
        ' Only their names order these pairs. If the order matters, say so with RUN_AFTER.'),
      make('ul', '', ...ambiguities.map(({first, second, components}) =>
        make('li', '', systemName(first), ' runs before ', systemName(second), ', and they share ',
          make('code', '', components.map(shortName).join(', ')))))),
    {open: ambiguities.length <= FEW_AMBIGUITIES})]);
  }

  /**
   * @param {System[]} systems
   * @param {Zone[]} zones
   */
  #rows(systems, zones) {
    this.timings = [...systems, ...zones].map((_, i) => timingCells(colourOf(i)));
    const heading = (/** @type {string} */ text) =>
      make('tr', 'category', Object.assign(make('th', '', text), {colSpan: 9}));
    const rows = systems.flatMap((system, i) => {
      const enabled = checkbox(`Enable ${system.name}`,
        on => this.app.act('enable-system', {system: system.name, enabled: on}));
      enabled.checked = system.enabled;
      const writes = make('td', 'terms', system.writes.map(shortName).join(', '));
      writes.title = `Reads ${system.reads.map(shortName).join(', ') || 'nothing'}`;
      const row = make('tr', system.enabled ? '' : 'disabled',
        make('td', '', enabled),
        make('td', 'system', swatch(colourOf(i)), systemName(system.name), placesLabel([system])),
        make('td', 'terms', system.functions.join(', ')),
        make('td', 'terms', ...system.conditions.flatMap(conditionChip)),
        writes, ...this.timings[i].cells);
      row.dataset.system = system.name;
      const {category} = system;
      if (systems[i - 1]?.category === category) return [row];
      return [heading(CATEGORIES.get(category) ?? `Category ${category}`), row];
    });
    return [...rows, ...zones.flatMap(({name, kind}, i) => {
      const place = systems.length + i;
      const row = make('tr', '', make('td'),
        Object.assign(make('td', 'system', swatch(colourOf(place)), name), {colSpan: 4}),
        ...this.timings[place].cells);
      row.dataset.zone = name;
      return zones[i - 1]?.kind === kind ? [row] : [heading(ZONE_KINDS.get(kind) ?? ''), row];
    })];
  }
}
