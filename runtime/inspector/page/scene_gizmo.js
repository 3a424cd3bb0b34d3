// The handles that move, turn and scale the selected entity, and their settings.

import {call, describe} from './api.js';
import {button, checkbox, make, toast} from './dom.js';
import {coalesced} from './scalars.js';
import * as THREE from './three/build/three.module.js';
import {TransformControls} from './three/examples/jsm/controls/TransformControls.js';

const MODES = [
  {mode: 'translate', label: 'Move', key: 'w', step: 0.5, unit: 'm'},
  {mode: 'rotate', label: 'Turn', key: 'e', step: 15, unit: '°'},
  {mode: 'scale', label: 'Scale', key: 'r', step: 0.25, unit: '×'},
];

export class Gizmo {
  /**
   * @param {THREE.PerspectiveCamera} camera
   * @param {HTMLElement} canvas
   * @param {() => Promise<unknown>} onPlaced
   */
  constructor(camera, canvas, onPlaced) {
    this.entity = '';
    /** What the handles drag. The entity follows when the game has taken its pose. */
    this.proxy = new THREE.Object3D();
    this.start = {position: [0, 0, 0], scale: [1, 1, 1]};
    this.sending = false;
    this.controls = new TransformControls(camera, canvas);
    this.steps = new Map(MODES.map(({mode, step}) => [mode, step]));
    this.snap = checkbox('Snap', () => this.#apply());
    this.snap.checked = true;
    this.step = Object.assign(make('input', 'step'), {type: 'number', min: 0, step: 'any'});
    this.step.setAttribute('aria-label', 'Step');
    this.step.addEventListener('change', () => {
      if (this.step.valueAsNumber > 0) this.steps.set(this.controls.mode, this.step.valueAsNumber);
      this.#apply();
    });
    this.unit = make('span', 'dim');
    this.buttons =
      MODES.map(({label, key}) => button(label, key.toUpperCase(), () => this.key(key)));
    this.tools = [...this.buttons, make('label', 'chip', this.snap, 'Snap'), this.step, this.unit];
    this.#apply();

    const send = coalesced(async (pose, gesture) => {
      this.sending = true;
      await call('place', {...pose, gesture}).catch(error => toast(describe(error), true));
      await onPlaced();
      this.sending = false;
    });
    this.controls.addEventListener('mouseDown', () => {
      this.start = {position: this.proxy.position.toArray(), scale: this.proxy.scale.toArray()};
    });
    this.controls.addEventListener('objectChange', () => send(this.#dragged()));
  }

  /**
   * Whether it is the key of a mode.
   * @param {string} pressed
   */
  key(pressed) {
    const chosen = MODES.find(({key}) => key === pressed);
    if (!chosen) return false;
    this.controls.setMode(chosen.mode);
    this.#apply();
    return true;
  }

  /**
   * @param {number} value
   * @param {string} mode
   */
  snapped(value, mode) {
    const step = this.snap.checked && this.steps.get(mode);
    return step ? Math.round(value / step) * step : value;
  }

  /** @param {import('./api.js').Entity | null} entity */
  follow(entity) {
    if (this.controls.dragging || this.sending) return;
    this.entity = entity?.id ?? '';
    if (!entity?.pose) {
      this.controls.detach();
      return;
    }
    this.proxy.position.fromArray(entity.pose.position.map(Number));
    this.proxy.quaternion.fromArray(entity.pose.rotation.map(Number));
    this.proxy.scale.fromArray(entity.pose.scale.map(Number));
    this.controls.attach(this.proxy);
  }

  #apply() {
    const {mode} = this.controls;
    const degrees = this.steps.get('rotate') ?? 0;
    this.controls.setRotationSnap(this.snap.checked ? degrees * Math.PI / 180 : null);
    this.step.value = String(this.steps.get(mode));
    MODES.forEach((each, i) => {
      this.buttons[i].setAttribute('aria-pressed', String(each.mode === mode));
      if (each.mode === mode) this.unit.textContent = each.unit;
    });
  }

  /** Only what the mode changes, and of that only the axes that have moved are snapped. */
  #dragged() {
    const {entity, proxy, controls: {mode}} = this;
    if (mode === 'rotate') return {entity, rotation: proxy.quaternion.toArray()};
    const name = mode === 'scale' ? 'scale' : 'position';
    const numbers = proxy[name].toArray().map((value, i) => {
      if (Math.abs(value - this.start[name][i]) < 1e-6) return this.start[name][i];
      const snapped = this.snapped(value, mode);
      // A scale of nothing could not be dragged back.
      return name === 'scale' && snapped === 0 ? this.steps.get(mode) ?? 1 : snapped;
    });
    proxy[name].fromArray(numbers);
    return {entity, [name]: numbers};
  }
}
