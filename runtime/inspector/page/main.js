// Joins the page's parts, and keeps them up to date. What is on show is in the address's fragment.

import {Refusal, call, describe} from './api.js';
import {choose} from './dialogs.js';
import {byId, checkbox, duration, make, setText, toast} from './dom.js';
import {EntityPanel} from './entity.js';
import {SystemsView} from './systems.js';
import {Tree} from './tree.js';

const PERIOD_MS = 200;
const RETRY_MS = 1000;

const fragment = () => new URLSearchParams(location.hash.slice(1));

/** @param {number} milliseconds */
const sleep = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/**
 * @param {string} name
 * @param {string} value
 */
function fragmentWith(name, value) {
  const next = fragment();
  next.set(name, value);
  return `#${next}`;
}

/** @param {unknown} error */
function showFault(error) {
  if (!(error instanceof Refusal || error instanceof TypeError)) throw error;
  const busy = error instanceof Refusal && error.code === 'W0809';
  document.body.dataset.state = 'lost';
  setText(byId('status'), busy ? 'Not answering' : 'Disconnected');
  byId('status').title = describe(error);
}

/** What the page's parts share: `App` in scalars.js. */
class Page {
  /**
   * @param {import('./api.js').Schema} schema
   * @param {string} root
   */
  constructor(schema, root) {
    this.schema = schema;
    this.root = root;
    /** @type {Map<string, string>} */
    this.labels = new Map();
    /** @type {'en' | 'ja'} */
    this.language = 'en';
    this.paused = false;
    /** @type {EntityPanel | null} */
    this.panel = null;
    /** @type {((id: string | null) => void) | null} */
    this.picking = null;
    this.systems = new SystemsView(this);
    this.tree = new Tree(root, row => {
      this.labels.set(row.id, row.label);
      if (this.picking) this.#endPick(row.id);
      else this.select(row.id);
    });
    this.#listTemplates();
    this.#listen();
  }

  /** @param {import('./api.js').Doc} doc */
  doc(doc) {
    return doc[this.language] || doc.en || doc.ja;
  }

  /** @param {string} id */
  select(id) {
    location.hash = fragmentWith('entity', id);
  }

  /** @returns {Promise<string | null>} */
  pick() {
    this.#endPick(null);
    document.body.classList.add('picking');
    toast('Click an entity in the tree, or press Escape.');
    return new Promise(resolve => (this.picking = resolve));
  }

  /** @param {string | null} id */
  #endPick(id) {
    this.picking?.(id);
    this.picking = null;
    document.body.classList.remove('picking');
  }

  /**
   * @param {string} name
   * @param {object} parameters
   */
  async act(name, parameters) {
    const reply = await call(name, parameters).catch(error => toast(describe(error), true));
    await this.refresh();
    return reply ?? null;
  }

  async refresh() {
    const parts = byId('systems-view').hidden ? [this.tree, this.panel] : [this.systems];
    await Promise.all([this.#showState(), ...parts.map(part => part?.refresh())]).catch(showFault);
  }

  async #showState() {
    const state = await call('state');
    this.paused = state.paused;
    document.body.dataset.state = state.paused ? 'paused' : 'running';
    setText(byId('status'), state.paused ? 'Paused' : 'Running');
    setText(byId('pause'), state.paused ? 'Resume' : 'Pause');
    setText(byId('frame'), state.frame.toLocaleString('en'));
    setText(byId('time'), `${state.time.toFixed(1)} s`);
    setText(byId('update'), duration(state.nanoseconds));
    setText(byId('entities'), state.entities.toLocaleString('en'));
  }

  /** Shows what the fragment asks for. */
  async navigate() {
    const wanted = fragment();
    const systems = wanted.get('view') === 'systems';
    byId('systems-view').hidden = !systems;
    byId('entities-view').hidden = systems;
    byId('show-systems').setAttribute('aria-current', String(systems));
    byId('show-entities').setAttribute('aria-current', String(!systems));

    const preferred = wanted.get('lang') ?? navigator.language;
    const language = preferred.startsWith('ja') ? 'ja' : 'en';
    if (language !== this.language) this.panel = null;
    this.language = /** @type {HTMLSelectElement} */ (byId('language')).value = language;

    let id = wanted.get('entity') ?? this.root;
    if (!/^\d+(v\d+)?$/.test(id)) {
      const {rows} = await call('tree', {search: id, count: 1});
      if (rows.length === 0) toast(`No entity matches ${id}.`, true);
      id = rows[0]?.id ?? this.root;
      this.tree.expanded.add(id);
      history.replaceState(null, '', fragmentWith('entity', id));
    }
    if (this.panel?.id !== id) {
      this.#endPick(null);
      this.labels.clear();
      this.panel = new EntityPanel(this, id);
      this.tree.select(id);
    }
    await this.refresh();
  }

  #listTemplates() {
    byId('templates').replaceChildren(...this.schema.templates.map(name => new Option(name)));
  }

  async #spawn() {
    // The game may have loaded more templates.
    const schema = await this.act('schema', {});
    if (!schema) return;
    this.schema.templates = schema.templates;
    this.#listTemplates();
    const beneath = checkbox('Under the selected entity', () => {});
    const choices = this.schema.templates.map(name => ({value: name, label: name, detail: ''}));
    choose('Spawn a template', choices, async template => {
      const parent = beneath.checked ? this.panel?.id : this.root;
      const reply = await this.act('spawn', {template, parent});
      if (reply) this.select(reply.entity);
    }, make('label', 'inline', beneath, 'Under the selected entity, rather than the root'));
  }

  #listen() {
    const go = (/** @type {string} */ name, /** @type {string} */ value) =>
      (location.hash = fragmentWith(name, value));
    const search = /** @type {HTMLInputElement} */ (byId('search'));
    const language = /** @type {HTMLSelectElement} */ (byId('language'));
    window.addEventListener('hashchange', () => this.navigate().catch(showFault));
    byId('show-entities').addEventListener('click', () => go('view', 'entities'));
    byId('show-systems').addEventListener('click', () => go('view', 'systems'));
    byId('pause').addEventListener('click', () => this.act('pause', {paused: !this.paused}));
    byId('step').addEventListener('click', () => this.act('step', {}));
    byId('spawn').addEventListener('click', () => this.#spawn());
    language.addEventListener('change', () => go('lang', language.value));
    search.addEventListener('input', () => this.tree.find(search.value));
    document.addEventListener('keydown', event => {
      if (event.key === 'Escape') this.#endPick(null);
      const typing = /** @type {Element} */ (event.target).matches('input, select');
      if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === 'p') byId('pause').click();
      if (event.key === '.') byId('step').click();
      if (event.key !== '/') return;
      event.preventDefault();
      search.focus();
    });
  }
}

async function run() {
  /** @type {Page | undefined} */
  let page;
  for (;;) {
    if (!page) {
      try {
        const [schema, state] = await Promise.all([call('schema'), call('state')]);
        page = new Page(schema, state.root);
        await page.navigate();
      } catch (error) {
        showFault(error);
      }
    } else if (!document.hidden) {
      await page.refresh();
    }
    await sleep(document.body.dataset.state === 'lost' ? RETRY_MS : PERIOD_MS);
  }
}

run();
