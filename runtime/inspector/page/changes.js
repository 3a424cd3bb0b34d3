// Who has changed a field.

import {call, describe} from './api.js';
import {openDialog} from './dialogs.js';
import {button, make, shortName} from './dom.js';

/** @typedef {import('./api.js').Change} Change */

const SHOWN = 20;

/** @param {Change} change */
export const authorText = ({author, sender}) => (sender ? `${author}, sent by ${sender}` : author);

/**
 * @param {import('./scalars.js').App} app
 * @param {import('./api.js').FieldAddress} field
 */
export async function showChanges(app, field) {
  const list = make('div', 'scrolls', make('p', 'dim', 'Running the last seconds again…'));
  const andClose = (/** @type {string} */ name, /** @type {object} */ parameters) => () => {
    dialog.close();
    app.act(name, parameters);
  };
  const dialog = openDialog(`Who changed ${shortName(field.component)}.${field.field}?`, list,
    make('div', 'actions',
      button('Pause when it next changes', '', andClose('watch', field), 'primary')));
  dialog.classList.add('wide');
  const row = (/** @type {Change} */ change) => make('tr', '',
    make('td', '', button(`frame ${change.frame}`, 'Go back to it',
      andClose('seek', {frame: change.frame}), 'quiet')),
    make('td', '', authorText(change)),
    make('td', '', make('code', '', `${change.before} → ${change.after}`)));
  try {
    const {changes, since} = await call('who-changed', {...field, count: SHOWN});
    list.replaceChildren(changes.length > 0
      ? make('table', 'changes', ...changes.reverse().map(row))
      : make('p', 'dim', `Nothing has changed it since frame ${since}.`));
  } catch (fault) {
    list.replaceChildren(make('p', 'error', describe(fault)));
  }
}
