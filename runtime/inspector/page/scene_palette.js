// The templates that can be dropped into the scene, and the entity that they go under.

import {call} from './api.js';
import {askName, matching} from './dialogs.js';
import {button, byId, make, setText, textInput} from './dom.js';

export const TEMPLATE_TYPE = 'application/x-warren-template';
const MOST_SHOWN = 200;

export class Palette {
  /**
   * @param {import('./scalars.js').App} app
   * @param {string} root
   * @param {() => import('./api.js').Entity | null} selection
   */
  constructor(app, root, selection) {
    this.app = app;
    this.root = this.parent = root;
    /** The template that a click in the scene places, if any. */
    this.armed = '';
    /** One at a time, so that they are numbered in the order of the clicks. */
    this.placing = Promise.resolve();
    this.filter = textInput('Templates');
    this.filter.addEventListener('input', () => this.list());
    this.choices = make('div', 'templates');
    this.parentLabel = make('strong');
    const useSelection = () => {
      const entity = selection();
      if (entity) this.#placeUnder(entity);
    };
    byId('palette').append(make('div', 'inline wrap', this.filter,
      make('span', 'dim', 'go under'), this.parentLabel,
      button('Use selection', 'Place templates under the selected entity', useSelection, 'quiet'),
      button('New level', 'Make an empty template, and spawn it', () => this.#newLevel(), 'quiet')),
    this.choices);
    this.list();
    this.#guessParent().catch(() => {});
  }

  list() {
    const all = this.app.schema.templates.map(label => ({label}));
    this.choices.replaceChildren(...matching(all, this.filter.value).slice(0, MOST_SHOWN)
      .map(({label}) => {
        const choice = button(label, 'Drag it into the scene; or click it, and then click there',
          () => this.arm(label === this.armed ? '' : label));
        choice.draggable = true;
        choice.addEventListener('dragstart',
          event => event.dataTransfer?.setData(TEMPLATE_TYPE, label));
        return choice;
      }));
    this.arm(this.armed);
  }

  /** @param {string} template */
  arm(template) {
    this.armed = template;
    byId('viewport').classList.toggle('armed', template !== '');
    for (const choice of this.choices.children) {
      choice.setAttribute('aria-pressed', String(choice.textContent === template));
    }
  }

  /**
   * @param {string} template
   * @param {number[]} position
   */
  place(template, position) {
    const stem = template.slice(template.lastIndexOf('/') + 1).slice(0, 16).toLowerCase();
    this.placing = this.placing.then(async () => {
      const reply = await this.app.act('spawn', {template, parent: this.parent, stem, position});
      if (reply?.entity) this.app.select(reply.entity);
    });
  }

  /** @param {{id: string, label: string}} entity */
  #placeUnder({id, label}) {
    this.parent = id;
    setText(this.parentLabel, label);
  }

  /** The level is taken to be the spawn with the most children, of the root and those under it. */
  async #guessParent() {
    /** @type {{rows: import('./api.js').Row[]}} */
    const {rows} = await call('tree', {count: 1000});
    const spawns = rows.filter(row => row.template).sort((a, b) => b.children - a.children);
    this.#placeUnder(spawns[0] ?? rows[0]);
  }

  #newLevel() {
    askName('New level', '', async template => {
      await call('create-template', {name: template});
      const {entity} = await call('spawn', {template, parent: this.root});
      this.#placeUnder({id: entity, label: template});
      this.app.select(entity);
    });
  }
}
