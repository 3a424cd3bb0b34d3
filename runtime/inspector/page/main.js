// Joins the page's parts, and keeps them up to date. What is on show is in the address's fragment.

import {Refusal, call, describe} from './api.js';
import {choose} from './dialogs.js';
import {byId, checkbox, duration, make, setText, toast} from './dom.js';
import {EntityPanel} from './entity.js';
import {HistoryBar} from './history.js';
import {showNotices} from './notices.js';
import {SaveDialog} from './saving.js';
import {SystemsView} from './systems.js';
import {Tree} from './tree.js';

const PERIOD_MS = 200;
const RETRY_MS = 1000;
/** A game that a debugger has stopped sends no reply at all, not even a refusal. */
const SILENCE_MS = 1500;
const VIEWS = ['entities', 'scene', 'systems'];
/** The buttons that keys press, without and with Ctrl. */
const KEYS = new Map([['p', 'pause'], ['.', 'step'], [',', 'back']]);
const CONTROL_KEYS = new Map([['z', 'undo'], ['y', 'redo'], ['s', 'save']]);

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

/**
 * @param {'running' | 'paused' | 'lost'} state
 * @param {string} text
 * @param {string} [detail]
 */
function showStatus(state, text, detail = '') {
  document.body.dataset.state = state;
  setText(byId('status'), text);
  byId('status').title = detail;
}

/** @param {unknown} error */
function showFault(error) {
  if (!(error instanceof Refusal || error instanceof TypeError)) throw error;
  const code = error instanceof Refusal ? error.code : 'W0804';
  if (code === 'W0804') showStatus('lost', 'Disconnected', describe(error));
  else if (code === 'W0809') showStatus('lost', 'Not answering', describe(error));
  else toast(describe(error), true);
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
    this.view = '';
    /** The game's revision of its templates, when they were last listed. */
    this.listed = -1;
    /** @type {import('./scene.js').SceneView | null} */
    this.scene = null;
    /** @type {Promise<unknown> | undefined} */
    this.sceneLoaded = undefined;
    this.history = new HistoryBar(this);
    /** @type {EntityPanel | null} */
    this.panel = null;
    /** @type {((id: string | null) => void) | null} */
    this.picking = null;
    this.systems = new SystemsView(this);
    this.tree = new Tree(root, row => {
      this.labels.set(row.id, row.label);
      this.choose(row.id);
    }, move => this.act('move', move));
    this.#listen();
  }

  /** @param {import('./api.js').Doc} doc */
  doc(doc) {
    return doc[this.language] || doc.en || doc.ja;
  }

  /** @param {string} id */
  select(id) {
    location.hash = fragmentWith('entity', id);
    // A key may be pressed before the browser tells of the new fragment.
    this.navigate().catch(showFault);
  }

  /**
   * Takes a click on an entity.
   * @param {string} id
   */
  choose(id) {
    if (this.picking) this.#endPick(id);
    else this.select(id);
  }

  save() {
    if (!document.querySelector('dialog')) new SaveDialog(this);
  }

  /** @returns {Promise<string | null>} */
  pick() {
    this.#endPick(null);
    document.body.classList.add('picking');
    toast('Click an entity, or press Escape.');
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
    const parts = this.view === 'systems' ? [this.systems] : [this.tree, this.panel];
    const silence = setTimeout(() => showStatus('lost', 'Not answering'), SILENCE_MS);
    await Promise.all([this.#showState(), ...parts.map(part => part?.refresh())])
      .finally(() => clearTimeout(silence)).catch(showFault);
    if (this.view === 'scene') this.scene?.follow(this.panel?.living ?? null);
  }

  /**
   * @param {'undo' | 'redo'} name
   * @param {string | null} label
   */
  #showStep(name, label) {
    const keys = name === 'undo' ? 'Ctrl+Z' : 'Ctrl+Y';
    Object.assign(byId(name), {disabled: label === null, title: `${label ?? ''} (${keys})`});
  }

  async #showState() {
    /** @type {import('./api.js').State} */
    const state = await call('state');
    this.paused = state.paused;
    showStatus(state.paused ? 'paused' : 'running', state.paused ? 'Paused' : 'Running');
    this.#showStep('undo', state.undo);
    this.#showStep('redo', state.redo);
    setText(byId('save'), state.unsaved > 0 ? `Save ${state.unsaved}` : 'Save');
    byId('save').classList.toggle('primary', state.unsaved > 0);
    this.history.show(state);
    showNotices(this, state.diagnostics);
    setText(byId('pause'), state.paused ? 'Resume' : 'Pause');
    setText(byId('frame'), state.frame.toLocaleString('en'));
    setText(byId('time'), `${state.time.toFixed(1)} s`);
    setText(byId('update'), duration(state.nanoseconds));
    setText(byId('entities'), state.entities.toLocaleString('en'));
    if (state.templates === this.listed) return;
    this.schema.templates = (await call('schema')).templates;
    this.listed = state.templates;
    byId('templates').replaceChildren(...this.schema.templates.map(name => new Option(name)));
    this.scene?.palette.list();
  }

  async #loadScene() {
    try {
      const {SceneView} = await import('./scene.js');
      this.scene = new SceneView(this, this.root);
    } catch (error) {
      byId('scene').replaceChildren(make('p', 'error', error instanceof TypeError
        ? 'This game was built without three.js, which the scene view needs.'
        : 'This browser has no WebGL, which the scene view needs.'));
    }
  }

  /** Shows what the fragment asks for. */
  async navigate() {
    const wanted = fragment();
    const view = this.view = VIEWS.find(each => each === wanted.get('view')) ?? VIEWS[0];
    document.body.dataset.view = view;
    byId('systems-view').hidden = view !== 'systems';
    byId('entities-view').hidden = view === 'systems';
    byId('scene').hidden = view !== 'scene';
    for (const each of VIEWS) byId(`show-${each}`).setAttribute('aria-current', `${each === view}`);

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
    if (view === 'scene') await (this.sceneLoaded ??= this.#loadScene());
    await this.refresh();
  }

  #spawn() {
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
    for (const view of VIEWS) {
      byId(`show-${view}`).addEventListener('click', () => go('view', view));
    }
    for (const name of ['undo', 'redo']) {
      byId(name).addEventListener('click', async () => {
        const reply = await this.act(name, {});
        if (reply?.entity) this.select(reply.entity);
      });
    }
    byId('save').addEventListener('click', () => this.save());
    byId('pause').addEventListener('click', () => this.act('pause', {paused: !this.paused}));
    byId('step').addEventListener('click', () => this.act('step', {}));
    byId('spawn').addEventListener('click', () => this.#spawn());
    language.addEventListener('change', () => go('lang', language.value));
    search.addEventListener('input', () => this.tree.find(search.value));
    search.addEventListener('keydown', event => {
      if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
      event.preventDefault();
      this.tree.enter();
    });
    document.addEventListener('keydown', event => this.#key(event));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const key = event.key.toLowerCase();
    const target = /** @type {Element} */ (event.target);
    if (key === 'escape') this.#endPick(null);
    if (event.altKey || document.querySelector('dialog')) return;
    if (event.ctrlKey || event.metaKey) {
      const id = key === 'z' && event.shiftKey ? 'redo' : CONTROL_KEYS.get(key);
      // Typing that has not been sent has the browser's own undo.
      if (!id || (id !== 'save' && target.matches('[data-typed], [placeholder]'))) return;
      event.preventDefault();
      byId(id).click();
    } else if (!target.matches('input:not([type=range], [type=checkbox]), select')) {
      if (KEYS.has(key)) byId(KEYS.get(key) ?? '').click();
      else if (key === '/') byId('search').focus();
      else if (key === 'f2') this.panel?.rename();
      else if (key === 'delete' && !event.repeat && this.view !== 'systems') this.panel?.destroy();
      else if (this.view !== 'scene' || !this.scene?.key(key)) return;
      event.preventDefault();
    }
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
