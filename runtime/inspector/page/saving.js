// Shows what saving the designer's edits would do to the files, and then does it.

import {Refusal, call, describe} from './api.js';
import {openDialog} from './dialogs.js';
import {button, fileName, make, toast} from './dom.js';
import {diagnosticRow} from './notices.js';

/**
 * @typedef {{entity: string, label: string, what: string}} Item
 * @typedef {{file: string, hunks: {line: number, removed: string[], added: string[]}[]}} FileChange
 */

/** The whole of a larger change would be slow to draw, and nobody reads it. */
const MOST_LINES = 3000;

/** @param {FileChange} change */
function fileView({file, hunks}) {
  const lines = hunks.flatMap(({line, removed, added}) => [
    ['at', `line ${line}`],
    ...removed.map(text => ['removed', `- ${text}`]),
    ...added.map(text => ['added', `+ ${text}`]),
  ]);
  const rest = lines.splice(MOST_LINES).length;
  if (rest > 0) lines.push(['at', `and ${rest} more lines`]);
  return make('section', 'diff', Object.assign(make('h3', '', fileName(file)), {title: file}),
    make('pre', '', ...lines.map(([kind, text]) => make('div', kind, text))));
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
function selector(label, action) {
  const select = make('select');
  select.setAttribute('aria-label', label);
  select.addEventListener('change', action);
  return select;
}

export class SaveDialog {
  /** @param {import('./scalars.js').App} app */
  constructor(app) {
    this.app = app;
    /** @type {{name: string, edits: Item[]}[]} */
    this.templates = [];
    this.plan = 0;
    /** Counts requests, so that a late reply is known. */
    this.asked = 0;
    this.template = selector('Template', () => this.#choose());
    this.into = selector('Destination', () => this.#preview());
    this.choices = make('div', 'inline wrap', 'Edits of', this.template, 'go to', this.into);
    this.edits = make('details', 'edits');
    this.leftOut = make('ul', 'left-out');
    this.files = make('div', 'scrolls');
    this.confirm = button('Save', '', () => this.#save(), 'primary');
    this.dialog = openDialog('Save to templates', this.choices, this.edits, this.leftOut,
      this.files, make('div', 'actions', this.confirm,
        button('Cancel', '', () => this.dialog.close())));
    this.dialog.classList.add('wide');
    this.#load();
  }

  /** @param {unknown} fault */
  #showFault(fault) {
    this.files.replaceChildren(fault instanceof Refusal
      ? make('ul', 'faults', ...fault.errors.map(diagnosticRow))
      : make('p', 'error', describe(fault)),
    button('Look again', '', () => this.#load()));
  }

  /** @param {Item} item */
  #itemRow({entity, label, what}) {
    const discard = async () => {
      await this.app.act('discard', {entity});
      await this.#load();
    };
    return make('li', '', `${label}: ${what}`,
      button('Leave out', 'Keep its edits in the game, and do not save them', discard, 'quiet'));
  }

  async #load() {
    this.confirm.disabled = true;
    try {
      const {templates, left_out: leftOut} = await call('unsaved');
      this.templates = templates;
      this.leftOut.replaceChildren(...leftOut.map((/** @type {Item} */ {label, what}) =>
        make('li', '', `Not saved: ${label}, as ${what}.`)));
    } catch (fault) {
      return this.#showFault(fault);
    }
    const chosen = this.template.value;
    this.template.replaceChildren(
      ...this.templates.map(({name}) => new Option(name, name, false, name === chosen)));
    this.choices.hidden = this.edits.hidden = this.templates.length === 0;
    if (this.templates.length > 0) return this.#choose();
    this.files.replaceChildren(make('p', 'dim', 'There is nothing to save.'));
  }

  #choose() {
    const {name, edits} = this.templates[this.template.selectedIndex];
    this.edits.replaceChildren(
      make('summary', '', edits.length === 1 ? '1 edit' : `${edits.length} edits`),
      make('ul', 'scrolls', ...edits.map(item => this.#itemRow(item))));
    this.into.replaceChildren(new Option(name), new Option('where each was set', ''));
    return this.#preview();
  }

  async #preview() {
    const asked = ++this.asked;
    this.confirm.disabled = true;
    this.files.replaceChildren(make('p', 'dim', 'Compiling…'));
    try {
      const reply = await call('plan-save', {template: this.template.value, into: this.into.value});
      if (asked !== this.asked) return;
      const listed = [...this.into.options].map(option => option.value);
      for (const name of reply.destinations) {
        if (!listed.includes(name)) this.into.add(new Option(name));
      }
      this.plan = reply.plan;
      this.files.replaceChildren(...reply.files.map(fileView));
      for (const warning of reply.warnings) this.files.prepend(make('p', 'faults', warning));
      if (reply.files.length === 0) this.files.append(make('p', 'dim', 'No file need change.'));
      this.confirm.disabled = false;
      this.confirm.focus();
    } catch (fault) {
      if (asked === this.asked) this.#showFault(fault);
    }
  }

  async #save() {
    this.confirm.disabled = true;
    try {
      /** @type {{files: FileChange[]}} */
      const {files} = await call('save', {plan: this.plan});
      toast(`Saved ${files.map(({file}) => fileName(file)).join(', ') || 'nothing'}.`);
    } catch (fault) {
      return this.#showFault(fault);
    }
    await this.app.refresh();
    if (this.templates.length > 1) await this.#load();
    else this.dialog.close();
  }
}
