// The tree of entities. Only the rows in view exist, and the game is asked only for those near it.

import {call, isGone} from './api.js';
import {byId, make, setText} from './dom.js';
import {listenForMoves} from './tree_moves.js';

/** @typedef {import('./api.js').Row} Row */

/** As in style.css. */
const ROW_HEIGHT = 24;
const SPARE_ROWS = 40;
/** Browsers limit an element's height, so past this a pixel of scrolling moves the rows further. */
const TALLEST = 8e6;
const DEEPEST_INDENT = 14;
/** A search visits every entity, so it is repeated less often. */
const SEARCH_PERIOD_MS = 2000;

export class Tree {
  /**
   * @param {string} root
   * @param {(row: Row) => void} onChoose
   * @param {(move: {entity: string, parent?: string, before?: string}) => void} onMove
   */
  constructor(root, onChoose, onMove) {
    this.onChoose = onChoose;
    this.expanded = new Set([root]);
    this.search = '';
    this.selected = '';
    this.total = 0;
    /** @type {Row[]} Those that were last fetched, which start at `offset`. */
    this.rows = [];
    this.offset = 0;
    this.fetchedAt = 0;
    /** An entity to open the way to, and to scroll to, with the next fetch. */
    this.wanted = '';
    /** Where the tree was scrolled to then. A late reply must not undo scrolling since. */
    this.anchor = 0;
    this.busy = false;
    this.stale = false;
    this.fetching = Promise.resolve();
    /** @type {Map<Element, Row>} */
    this.shown = new Map();

    this.element = byId('tree');
    this.layer = make('div', 'rows');
    this.spacer = make('div', '', make('div', 'pinned', this.layer));
    this.element.append(this.spacer);
    this.element.addEventListener('scroll', () => this.#follow());
    new ResizeObserver(() => this.#follow()).observe(this.element);
    this.element.addEventListener('click', event => this.#click(event));
    this.element.addEventListener('keydown', event => this.#key(event));
    listenForMoves(this.element, target => this.shown.get(target.closest('.row') ?? target)?.id,
      onMove);
  }

  /** Selects the first row of a search, and takes the keyboard. */
  async enter() {
    await this.fetching;
    this.element.focus();
    if (this.offset === 0 && this.rows.length > 0) this.onChoose(this.rows[0]);
  }

  /** @param {string} id */
  select(id) {
    this.selected = this.wanted = id;
    this.anchor = this.element.scrollTop;
    this.#draw();
    this.#fetchSoon();
  }

  /** @param {string} text */
  find(text) {
    this.search = text.trim();
    this.element.scrollTop = this.anchor = 0;
    if (!this.search) this.wanted = this.selected;
    this.#fetchSoon();
  }

  async refresh() {
    if (!this.search || performance.now() - this.fetchedAt > SEARCH_PERIOD_MS) await this.#fetch();
  }

  /** The page's own polling reports a game that does not answer. */
  #fetchSoon() {
    this.#fetch().catch(() => {});
  }

  async #fetch() {
    this.stale = true;
    if (this.busy) return;
    const fetching = this.#fetchUntilFresh();
    this.fetching = fetching.catch(() => {});
    await fetching;
  }

  async #fetchUntilFresh() {
    this.busy = true;
    try {
      while (this.stale) {
        this.stale = false;
        const reveals = this.wanted !== '';
        await this.#fetchOnce().catch(error => {
          if (!reveals || !isGone(error)) throw error;
          this.stale = true;
        });
      }
    } finally {
      this.busy = false;
    }
  }

  async #fetchOnce() {
    const offset = Math.max(0, this.#firstRow() - SPARE_ROWS);
    const {search} = this;
    const reveal = this.wanted || undefined;
    this.wanted = '';
    const count = this.#rowsInView() + 2 * SPARE_ROWS;
    const reply = await call('tree', {expanded: [...this.expanded], search, reveal, offset, count});
    for (const id of reply.opened) this.expanded.add(id);
    Object.assign(this, {offset, rows: reply.rows, total: reply.total});
    this.fetchedAt = performance.now();
    const scrolled = this.element.scrollTop !== this.anchor;
    this.spacer.style.height = `${Math.min(TALLEST, this.total * ROW_HEIGHT)}px`;
    const counted = `${this.total.toLocaleString('en')} ${search ? 'found' : 'shown'}`;
    setText(byId('tree-note'), this.total === 0 && reply.fault ? reply.fault : counted);
    if (!scrolled) {
      if (reply.index !== null) this.#scrollTo(reply.index);
      this.anchor = this.element.scrollTop;
    }
    this.#draw();
  }

  /** How far the rows move for a pixel of scrolling. */
  #scale() {
    const height = this.total * ROW_HEIGHT;
    const view = this.element.clientHeight;
    return height > TALLEST ? (height - view) / (TALLEST - view) : 1;
  }

  #top() {
    return this.element.scrollTop * this.#scale();
  }

  #firstRow() {
    return Math.floor(this.#top() / ROW_HEIGHT);
  }

  #rowsInView() {
    return Math.ceil(this.element.clientHeight / ROW_HEIGHT) + 1;
  }

  /** @param {number} index */
  #scrollTo(index) {
    const view = this.element.clientHeight;
    const y = index * ROW_HEIGHT - this.#top();
    if (y >= 0 && y + ROW_HEIGHT <= view) return;
    this.element.scrollTop = (index * ROW_HEIGHT - view / 2) / this.#scale();
  }

  #follow() {
    this.#draw();
    const first = this.#firstRow();
    const last = Math.min(this.total, first + this.#rowsInView());
    if (first < this.offset || last > this.offset + this.rows.length) this.#fetchSoon();
  }

  #draw() {
    const first = this.#firstRow();
    const count = Math.max(0, Math.min(this.#rowsInView(), this.total - first));
    while (this.layer.children.length > count) this.layer.lastElementChild?.remove();
    while (this.layer.children.length < count) {
      const parts = ['twisty', 'name', 'dim', 'count'].map(part => make('span', part));
      const row = Object.assign(make('div', 'row', ...parts), {draggable: true});
      this.layer.appendChild(row).setAttribute('role', 'treeitem');
    }
    this.layer.style.transform = `translateY(${first * ROW_HEIGHT - this.#top()}px)`;
    this.shown.clear();
    [...this.layer.children].forEach((element, i) =>
      this.#drawRow(/** @type {HTMLElement} */ (element), this.rows[first + i - this.offset]));
  }

  /**
   * @param {HTMLElement} element
   * @param {Row | undefined} row
   */
  #drawRow(element, row) {
    element.style.visibility = row ? '' : 'hidden';
    if (!row) return;
    this.shown.set(element, row);
    const [, name, detail, count] = element.children;
    const depth = row.parent ? 0 : row.depth;
    element.style.paddingLeft = `${4 + 14 * Math.min(depth, DEEPEST_INDENT)}px`;
    element.setAttribute('aria-level', String(depth + 1));
    element.setAttribute('aria-selected', String(row.id === this.selected));
    const opens = row.children > 0 && !this.search;
    if (opens) element.setAttribute('aria-expanded', String(row.expanded));
    else element.removeAttribute('aria-expanded');
    setText(name, row.label);
    name.classList.toggle('spawned', row.template !== '');
    const kind = row.name && !this.search ? row.template : `#${row.id}`;
    element.title = row.path ? `${kind} in ${row.path}` : kind;
    setText(detail, element.title);
    setText(count, row.children > 0 ? row.children.toLocaleString('en') : '');
  }

  /**
   * @param {Row} row
   * @param {boolean} open
   */
  #expand(row, open) {
    if (open) this.expanded.add(row.id);
    else this.expanded.delete(row.id);
    this.#fetchSoon();
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const target = /** @type {Element} */ (event.target);
    const row = this.shown.get(target.closest('.row') ?? target);
    if (!row) return;
    const toggles = target.matches('[aria-expanded] .twisty') || event.detail === 2;
    if (toggles) this.#expand(row, !row.expanded);
    else this.onChoose(row);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!event.key.startsWith('Arrow')) return;
    event.preventDefault();
    const at = this.rows.findIndex(row => row.id === this.selected);
    const row = this.rows[at];
    /** @type {Row | undefined} */
    let next;
    if (!row) next = this.rows[this.#firstRow() - this.offset];
    else if (event.key === 'ArrowRight') this.#expand(row, true);
    else if (event.key !== 'ArrowLeft') next = this.rows[at + (event.key === 'ArrowUp' ? -1 : 1)];
    else if (row.expanded) this.#expand(row, false);
    else next = this.rows.slice(0, at).reverse().find(above => above.depth < row.depth);
    if (next) this.onChoose(next);
  }
}
