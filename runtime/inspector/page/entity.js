// The selected entity: its components, and the systems that do and do not run on it.

import {call, isGone} from './api.js';
import {showChanges} from './changes.js';
import {askName, choose, componentCard, eventCard, showYaml, typeChoices} from './dialogs.js';
import {
  byId, button, checkbox, make, placesLabel, shortName, showWhenChanged, systemName,
} from './dom.js';
import {entityLink} from './scalars.js';
import {messageWidget} from './widgets.js';

/**
 * @typedef {import('./api.js').Component} Component
 * @typedef {import('./api.js').Entity} Entity
 * @typedef {import('./scalars.js').App} App
 * @typedef {{element: HTMLElement, count: number, update(component: Component): void}} Card
 */

/** The components whose cards are folded, on any entity. A matrix is computed, and long. */
const folded = new Set(['warren.MatrixComponent']);

/** @param {import('./widgets.js').Path} path */
const onTheWire = path => path.map(step => (typeof step === 'object' ? step.key : step));

/**
 * As in `slots[2].item`.
 * @param {import('./widgets.js').Path} path
 */
const spelled = path => path.map((step, i) =>
  (typeof step === 'string' ? `${i ? '.' : ''}${step}` : `[${onTheWire([step])}]`)).join('');

/** A file can change without any of its values doing so. */
const TRACE_PERIOD_MS = 1000;

export class EntityPanel {
  /**
   * @param {App} app
   * @param {string} id
   */
  constructor(app, id) {
    this.app = app;
    this.id = id;
    /** @type {Entity | null} */
    this.entity = null;
    /** @type {import('./api.js').Origin[]} */
    this.origins = [];
    /** When the next trace is due. */
    this.traceAt = 0;
    /** @type {Map<string, Card>} */
    this.cards = new Map();
    this.heading = make('div', 'heading');
    this.draft = make('div');
    this.list = make('div');
    this.removed = make('div');
    this.absence = make('p', 'badge bad absence');
    this.absence.hidden = true;
    this.element = make('div', '', this.heading, this.#actions(),
      this.draft, this.list, this.removed);
    byId('entity').replaceChildren(this.absence, this.element);
    showVerdicts(null);
  }

  async refresh() {
    try {
      /** @type {Entity} */
      const entity = await call('entity', {entity: this.id});
      if (!this.element.isConnected) return;
      this.entity = entity;
      this.#showGone(false);
      this.#show(entity);
      this.#trace(entity);
    } catch (error) {
      if (!isGone(error)) throw error;
      if (this.element.isConnected) this.#showGone(true);
    }
  }

  /** @param {boolean} gone */
  #showGone(gone) {
    this.element.classList.toggle('gone', gone);
    this.element.inert = gone;
    this.element.hidden = !this.entity;
    this.absence.hidden = !gone;
    if (!gone) return;
    this.absence.textContent =
      this.entity ? `#${this.id} does not exist any more` : `There is no entity #${this.id}`;
    showVerdicts(null);
  }

  /** The entity, unless it has gone. */
  get living() {
    return this.absence.hidden ? this.entity : null;
  }

  rename() {
    const {id: entity, living} = this;
    if (!living) return;
    const named = living.components.some(each => shortName(each.type) === 'Identifier');
    askName(`Rename ${living.label}`, living.name, async name => {
      await call(named ? 'set' : 'add', {entity, component: 'Identifier', value: {name}});
      await this.app.refresh();
    });
  }

  async destroy() {
    const parent = this.living?.ancestors[0];
    if (await this.app.act('destroy', {entity: this.id}) && parent) this.app.select(parent.id);
  }

  #actions() {
    const {app, id: entity} = this;
    const held = (/** @type {string} */ name) =>
      this.entity?.components.some(component => component.type === name);
    return make('div', 'actions',
      button('Add component', '', () => choose('Add a component',
        typeChoices(app, (type, name) => type.kind === 'component' && (type.multi || !held(name))),
        name => (app.schema.types[name].fields.length === 0
          ? app.act('add', {entity, component: name})
          : this.draft.replaceChildren(componentCard(app, entity, name))))),
      button('Send event', '', () => choose('Send an event',
        typeChoices(app, type => type.kind === 'event'),
        name => this.draft.replaceChildren(eventCard(app, entity, name)))),
      button('Rename', 'F2', () => this.rename()),
      button('Copy as YAML', 'Its changes, as a template',
        () => showYaml(entity, this.entity?.components.some(each => each.unsaved) ?? false)),
      button('Destroy', 'With its descendants (Delete)', () => this.destroy(), 'danger'));
  }

  /**
   * Finds the lines that set the values.
   * @param {Entity} entity
   */
  async #trace(entity) {
    const start = performance.now();
    if (!entity.origin || start < this.traceAt) return;
    this.traceAt = Infinity;
    // Without the sources, values are marked but have no lines.
    this.origins = await call('origins', {entity: this.id})
      .then(reply => reply.origins, () => this.origins);
    this.traceAt = performance.now() + TRACE_PERIOD_MS + 4 * (performance.now() - start);
    if (this.living && this.element.isConnected) this.#show(this.living);
  }

  /** @param {Entity} entity */
  #show(entity) {
    for (const {id, label} of Object.values(entity.references)) this.app.labels.set(id, label);
    const {label, origin, ancestors} = entity;
    showWhenChanged(this.heading, [label, origin, ancestors], () => [
      make('nav', 'crumbs', ...[...ancestors].reverse().flatMap(above =>
        [Object.assign(make('a', '', above.label), {href: entityLink(above.id)}), ' / '])),
      make('h1', '', label),
      make('span', 'dim', `#${entity.id}`),
      ...(origin ? [make('span', 'badge', `from ${origin.template}`)] : []),
    ]);
    this.#showCards(entity.components);
    showWhenChanged(this.removed, entity.removed, () => entity.removed.map(type =>
      make('section', 'card removed', make('h2', '', make('s', '', shortName(type)),
        make('span', 'badge amber', 'removed since it was spawned')))));
    showVerdicts(entity.systems);
  }

  /** @param {Component[]} components */
  #showCards(components) {
    const before = this.cards;
    this.cards = new Map();
    // The game's own come before the built-in ones. Last are those that the template lacks, which
    // come and go, and would move the others.
    const rank = (/** @type {Component} */ {type, instances}) =>
      Number(/^warren\.\w+$/.test(type)) + (instances[0].template ? 0 : 2);
    for (const component of [...components].sort((a, b) => rank(a) - rank(b))) {
      const old = before.get(component.type);
      const card = old?.count === component.instances.length ? old : this.#card(component);
      this.cards.set(component.type, card);
      card.update(component);
    }
    for (const [type, card] of before) if (this.cards.get(type) !== card) card.element.remove();
    [...this.cards.values()].forEach(({element}, i) => {
      const there = this.list.children[i] ?? null;
      if (there !== element) this.list.insertBefore(element, there);
    });
  }

  /**
   * @param {string} component
   * @param {number} instance
   * @param {string} field
   */
  #places(component, instance, field) {
    return this.origins
      .filter(each => each.component === component && each.instance === instance)
      .filter(each => each.field === field)
      .flatMap(each => each.places);
  }

  /**
   * @param {Component} first
   * @returns {Card}
   */
  #card(first) {
    const {app} = this;
    const type = app.schema.types[first.type];
    const target = {entity: this.id, component: first.type};
    let current = first;
    const body = make('div', 'body', make('p', 'doc', app.doc(type.doc)));
    const widgets = first.instances.map((_, instance) => {
      const edit = async (/** @type {string} */ name, /** @type {object} */ parameters) => {
        await call(name, {...target, instance, ...parameters});
        await app.refresh();
      };
      const widget = messageWidget({
        app,
        instance: () => current.instances[instance],
        places: name => this.#places(first.type, instance, name),
        set: (path, value, gesture) => edit('set', {path: onTheWire(path), value, gesture}),
        erase: path => edit('erase', {path: onTheWire(path)}),
        blame: path => showChanges(app, {...target, instance, field: spelled(path)}),
      }, [], type);
      if (type.multi) {
        const remove = () => app.act('remove', {...target, instance});
        body.append(make('h3', '', `${type.name} ${instance}`,
          button('×', 'Remove', remove, 'quiet')));
      }
      body.append(widget.element);
      return widget;
    });

    const enabled = checkbox('Enabled', on => app.act('enable', {...target, enabled: on}));
    enabled.title = 'A disabled component keeps its data, but no system sees it';
    const notes = make('span', 'notes');
    const title = button(type.name, first.type, () => {
      if (!folded.delete(first.type)) folded.add(first.type);
      update(current);
    }, 'fold');
    const element = make('section', 'card', make('h2', '', enabled, title, notes,
      button('×', 'Remove the component', () => app.act('remove', target), 'quiet')), body);
    element.dataset.component = type.name;
    const update = (/** @type {Component} */ component) => {
      current = component;
      enabled.checked = component.enabled;
      element.classList.toggle('disabled', !component.enabled);
      body.hidden = folded.has(first.type);
      title.setAttribute('aria-expanded', String(!body.hidden));
      const added = this.entity?.origin && component.instances.some(each => !each.template);
      const changed = component.instances.some(each => each.changed.length > 0);
      const badge =
        (component.unsaved && 'unsaved') || (added && 'added') || (changed && 'changed');
      const places = this.#places(first.type, 0, '');
      showWhenChanged(notes, [badge, places], () =>
        [badge ? make('span', 'badge amber', badge) : '', placesLabel(places)]);
      if (!body.hidden) widgets.forEach((widget, i) => widget.update(component.instances[i].value));
    };
    return {element, count: first.instances.length, update};
  }
}

/** @param {Entity['systems'] | null} systems */
function showVerdicts(systems) {
  const group = (/** @type {string} */ title, /** @type {boolean} */ runs) => {
    const members = (systems ?? []).filter(system => system.runs === runs);
    return [
      make('h2', '', title, make('span', 'dim', String(members.length))),
      make('ul', runs ? 'runs' : 'idle', ...members.map(({name, reason}) =>
        make('li', '', systemName(name), runs ? '' : make('div', 'reason', reason)))),
    ];
  };
  showWhenChanged(byId('verdicts'), systems, () => (systems
    ? [...group('Systems that run', true), ...group('Systems that do not', false)] : []));
}
