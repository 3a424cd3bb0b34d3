// The systems in order, with their timings and ambiguities.

import {call} from './api.js';
import {drawChart} from './chart.js';
import {
  byId, checkbox, duration, make, setText, shortName, showWhenChanged, systemName,
} from './dom.js';
import {placesLabel} from './widgets.js';

/**
 * @typedef {import('./api.js').System} System
 * @typedef {import('./scalars.js').App} App
 */

const CATEGORIES = new Map([
  [-40000, 'Early'], [-30000, 'Pre-physics'], [-20000, 'Physics'], [-10000, 'Post-physics'],
  [0, 'Default priority'], [10000, 'Post-gameplay'], [20000, 'Transform'],
  [30000, 'Post-transform'],
]);
const FEW_AMBIGUITIES = 3;
const SYNC_COLOUR = '#667085';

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
    /** @type {ReturnType<typeof timingCells>[]} One for each system, then the sync points'. */
    this.timings = [];
  }

  async refresh() {
    /** @type {import('./api.js').Systems} */
    const {systems, frames, sync, ambiguities} = await call('systems');
    const fixed = systems.map(system => ({...system, matched: null, nanoseconds: null}));
    showWhenChanged(byId('systems'), fixed, () => this.#rows(systems));
    const longest = Math.max(1, mean(sync), ...systems.map(system => mean(system.nanoseconds)));
    systems.forEach(({matched, nanoseconds}, i) =>
      this.timings[i].show(matched?.toLocaleString('en') ?? 'once', nanoseconds, longest));
    this.timings[systems.length].show('', sync, longest);

    drawChart(/** @type {HTMLCanvasElement} */ (byId('chart')), [
      ...systems.map((system, i) => ({colour: colourOf(i), values: system.nanoseconds})),
      {colour: SYNC_COLOUR, values: sync},
    ]);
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

  /** @param {System[]} systems */
  #rows(systems) {
    this.timings = [...systems.map((_, i) => timingCells(colourOf(i))), timingCells(SYNC_COLOUR)];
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
    return [...rows, heading('Between categories'), make('tr', '', make('td'),
      make('td', 'system', swatch(SYNC_COLOUR), 'Sync points'),
      Object.assign(make('td', 'terms', 'Commands, event handlers and hooks'), {colSpan: 3}),
      ...this.timings[systems.length].cells)];
  }
}
