// The world's diagnostics.

import {button, byId, make, placesLabel, showWhenChanged} from './dom.js';

/** @typedef {import('./api.js').Diagnostic} Diagnostic */

/** @param {Diagnostic} diagnostic */
export function diagnosticRow({code, message, file, line = 0, text, warning, count = 1}) {
  return make('li', warning ? 'warning' : '',
    file ? placesLabel([{file, line}]) : '', make('span', 'message', message),
    make('span', 'hint', count > 1 ? `${code}, ${count} times` : code),
    text ? make('pre', '', text) : '');
}

/**
 * @param {import('./scalars.js').App} app
 * @param {Diagnostic[]} diagnostics
 */
export function showNotices(app, diagnostics) {
  const element = byId('notices');
  element.hidden = diagnostics.length === 0;
  const blocked = diagnostics.some(each => each.blocks);
  // The button stays while counts go up, or it could not be clicked.
  showWhenChanged(element, [blocked, diagnostics.every(each => each.blocks)], () => [
    make('h2', '', blocked ? 'Edits of templates wait until this is mended' : 'The world reports',
      diagnostics.every(each => each.blocks) ? ''
        : button('Dismiss', '', () => app.act('dismiss', {}), 'quiet')),
    make('ul'),
  ]);
  showWhenChanged(element.children[1], diagnostics, () => diagnostics.map(diagnosticRow));
}
