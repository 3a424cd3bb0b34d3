// The bar that goes back through the last seconds.

import {bytesOf} from './api.js';
import {authorText} from './changes.js';
import {openDialog} from './dialogs.js';
import {button, byId, make, setText, shortName, showWhenChanged} from './dom.js';
import {coalesced, entityLink} from './scalars.js';

const CHECKED_FRAMES = 60;

export class HistoryBar {
  /** @param {import('./scalars.js').App} app */
  constructor(app) {
    this.app = app;
    this.frame = 0;
    this.slider = /** @type {HTMLInputElement} */ (byId('scrub'));
    /** The seeks that are on their way. The slider stays where the hand has put it meanwhile. */
    this.seeking = 0;
    const seek = coalesced(async frame => {
      ++this.seeking;
      await app.act('seek', {frame});
      --this.seeking;
    });
    // The window of frames must not move under the hand.
    this.slider.addEventListener('pointerdown', () => app.act('pause', {paused: true}));
    this.slider.addEventListener('input', () => seek(Number(this.slider.value)));
    byId('back').addEventListener('click', () => seek(this.frame = Math.max(0, this.frame - 1)));
    byId('determinism').addEventListener('click', () => this.#check());
    byId('export-recording').addEventListener('click', () => this.#export());
  }

  /** @param {import('./api.js').State} state */
  show({frame, history, watch}) {
    for (const id of ['back', 'scrub', 'export-recording']) byId(id).hidden = !history;
    if (history && !this.seeking && !this.slider.matches(':active')) {
      this.frame = frame;
      Object.assign(this.slider, {min: history.first, max: history.last, value: frame});
    }
    const behind = history ? history.last - frame : 0;
    document.body.classList.toggle('past', behind > 0);
    setText(byId('scrub-note'), behind > 0 ? `${behind} frames back` : 'now');
    showWhenChanged(byId('watch'), watch, () => {
      if (!watch) return [];
      const {label, component, field, caught} = watch;
      const name = `${shortName(component)}.${field} of ${label}`;
      const text = caught
        ? `${name}: ${caught.before} → ${caught.after}, by ${authorText(caught)}`
        : `Pauses when ${name} changes`;
      return [Object.assign(make('span', 'badge amber', text), {title: text}),
        button('×', 'Stop watching', () => this.app.act('watch', {}), 'quiet')];
    });
  }

  async #check() {
    const reply = await this.app.act('check-determinism', {frames: CHECKED_FRAMES});
    if (!reply) return;
    const {divergence} = reply;
    const text = divergence?.text ?? `The next ${CHECKED_FRAMES} frames came out the same twice.`;
    const title = divergence ? 'The two runs differ' : 'The two runs agree';
    const dialog = openDialog(title, make('p', '', text));
    if (!divergence?.entity) return;
    const link = Object.assign(make('a', '', 'Show the entity'),
      {href: entityLink(divergence.entity), onclick: () => dialog.close()});
    dialog.firstElementChild?.append(link);
  }

  async #export() {
    const reply = await this.app.act('recording', {});
    if (!reply) return;
    const href = URL.createObjectURL(new Blob([bytesOf(reply.bytes)]));
    Object.assign(make('a'), {href, download: `frame-${this.frame}.wrec`}).click();
    URL.revokeObjectURL(href);
  }
}
