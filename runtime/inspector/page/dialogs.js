// Choosing from a list, asking for a name, showing YAML, and filling in a message to be sent.

import {call, describe} from './api.js';
import {button, checkbox, make, setText, textInput, toast} from './dom.js';
import {messageWidget} from './widgets.js';

/**
 * @typedef {import('./scalars.js').App} App
 * @typedef {import('./widgets.js').Path} Path
 * @typedef {{value: string, label: string, detail: string}} Choice
 */

/**
 * @param {string} title
 * @param {...Node} content
 */
export function openDialog(title, ...content) {
  const dialog = make('dialog');
  dialog.append(make('div', 'dialog', make('h2', '', title), ...content));
  dialog.addEventListener('close', () => dialog.remove());
  dialog.addEventListener('click', event => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Those whose labels contain the text: first one that is the text, and then those that start so.
 * @template {{label: string}} T
 * @param {T[]} choices
 * @param {string} text
 */
export function matching(choices, text) {
  const word = text.trim().toLowerCase();
  const rank = (/** @type {T} */ {label}) => {
    const lower = label.toLowerCase();
    return [label === text.trim(), lower === word, lower.endsWith(`/${word}`),
      lower.startsWith(word), true].indexOf(true);
  };
  return choices.filter(({label}) => label.toLowerCase().includes(word))
    .sort((a, b) => rank(a) - rank(b));
}

/**
 * @param {string} title
 * @param {string} initial
 * @param {(name: string) => Promise<unknown>} action A refusal is shown, and the dialog stays.
 */
export function askName(title, initial, action) {
  const input = textInput('Name', initial);
  const error = make('div', 'error');
  const submit = () => action(input.value.trim())
    .then(() => dialog.close(), fault => setText(error, describe(fault)));
  const dialog = openDialog(title, input, error,
    make('div', 'actions', button('OK', '', submit, 'primary')));
  input.select();
  input.addEventListener('keydown', event => {
    if (event.key === 'Enter' && !event.isComposing) submit();
  });
}

/**
 * @param {string} title
 * @param {Choice[]} choices
 * @param {(value: string) => unknown} action
 * @param {...Node} extras
 */
export function choose(title, choices, action, ...extras) {
  const filter = textInput('Filter');
  const list = make('div', 'choices');
  const dialog = openDialog(title, filter, list, ...extras);
  const show = () => {
    const found = matching(choices, filter.value);
    list.replaceChildren(...found.map(({value, label, detail}) => {
      const choice = button(label, value, () => {
        dialog.close();
        action(value);
      });
      choice.append(make('span', 'dim', detail));
      return choice;
    }));
    if (found.length === 0) list.append(make('p', 'dim', 'Nothing matches.'));
  };
  filter.addEventListener('input', show);
  filter.addEventListener('keydown', event => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    list.querySelector('button')?.click();
  });
  show();
}

/**
 * @param {App} app
 * @param {(type: import('./api.js').Type, fullName: string) => boolean} wanted
 * @returns {Choice[]}
 */
export function typeChoices(app, wanted) {
  return Object.entries(app.schema.types)
    .filter(([fullName, type]) => wanted(type, fullName))
    .map(([value, type]) => ({value, label: type.name, detail: app.doc(type.doc)}))
    .sort((a, b) => a.label.localeCompare(b.label));
}

/**
 * @param {string} entity
 * @param {boolean} edited Whether the designer has unsaved edits of it.
 */
export function showYaml(entity, edited) {
  const text = make('pre', 'yaml');
  const note = make('p', 'dim');
  const show = async (/** @type {boolean} */ edits) => {
    try {
      text.textContent = (await call('yaml', {entity, edits})).yaml;
      note.textContent = await navigator.clipboard.writeText(text.textContent ?? '')
        .then(() => 'Copied to the clipboard.', () => 'Select the text to copy it.');
    } catch (fault) {
      note.textContent = describe(fault);
    }
  };
  const own = checkbox('Only my edits', show);
  own.checked = edited;
  openDialog('Changes as a template', text,
    make('label', 'inline', own, "Only my edits, without the game's"), note);
  show(edited);
}

/**
 * The object or array that holds what a path leads to, and its key there.
 * @param {any} message
 * @param {Path} path
 * @returns {[any, string | number]}
 */
function locate(message, path) {
  /** @type {[any, string | number]} */
  let place = [{message}, 'message'];
  for (const step of path) {
    const holder = place[0][place[1]];
    if (typeof step !== 'object') {
      place = [holder, step];
      continue;
    }
    const isIt = (/** @type {any} */ entry) => entry.key === step.key;
    if (!holder.some(isIt)) holder.push({key: step.key});
    place = [holder.find(isIt), 'value'];
  }
  return place;
}

/**
 * A card that edits a new message in the page. The game checks it when it is submitted.
 * @param {App} app
 * @param {string} fullName
 * @param {string} verb
 * @param {(value: any) => Promise<boolean>} submit Resolves to whether the card is done with.
 * @param {...Node} extras
 */
function draftCard(app, fullName, verb, submit, ...extras) {
  const type = app.schema.types[fullName];
  const message = structuredClone(type.defaults);
  const widget = messageWidget({
    app,
    instance: () => ({value: message, changed: [], unsaved: []}),
    places: () => [],
    async set(path, value) {
      const [holder, key] = locate(message, path);
      const merges = holder[key]?.constructor === Object && value?.constructor === Object;
      if (value === null && !Array.isArray(holder)) delete holder[key];
      else holder[key] = merges ? {...holder[key], ...value} : value;
      widget.update(message);
    },
    async erase(path) {
      const [holder, key] = locate(message, path.slice(0, -1));
      const step = path[path.length - 1];
      holder[key] = holder[key].filter((/** @type {any} */ item, /** @type {number} */ i) =>
        (typeof step === 'object' ? item.key !== step.key : i !== step));
      widget.update(message);
    },
  }, [], type);
  widget.update(message);
  const error = make('div', 'error');
  const send = async () => {
    try {
      if (await submit(message)) card.remove();
      setText(error, '');
      await app.refresh();
    } catch (fault) {
      setText(error, describe(fault));
    }
  };
  /** @type {HTMLElement} */
  const card = make('section', 'card draft',
    make('h2', '', `${verb} ${type.name}`, button('×', 'Close', () => card.remove(), 'quiet')),
    make('p', 'doc', app.doc(type.doc)), widget.element,
    make('div', 'actions', button(verb, '', send, 'primary'), ...extras, error));
  return card;
}

/**
 * @param {App} app
 * @param {string} entity
 * @param {string} component
 */
export function componentCard(app, entity, component) {
  return draftCard(app, component, 'Add',
    value => call('add', {entity, component, value}).then(() => true));
}

/**
 * It stays open, for sending again.
 * @param {App} app
 * @param {string} entity
 * @param {string} event
 */
export function eventCard(app, entity, event) {
  const targets = new Set(['entity']);
  const chips = ['entity', 'parents', 'children'].map(target => {
    const box = checkbox(target, on => (on ? targets.add(target) : targets.delete(target)));
    box.checked = targets.has(target);
    return make('label', 'chip', box, target);
  });
  return draftCard(app, event, 'Send', async value => {
    const {cancelled} = await call('send', {entity, event, value, targets: [...targets]});
    toast(cancelled ? 'Sent, and a handler cancelled it.' : 'Sent.');
    return false;
  }, make('span', 'dim', 'to'), ...chips);
}
