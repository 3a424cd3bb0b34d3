// The world in space. It is drawn only when something has changed.

import {call} from './api.js';
import {button, byId, make, setText} from './dom.js';
import {Gizmo} from './scene_gizmo.js';
import {Palette, TEMPLATE_TYPE} from './scene_palette.js';
import {Lines, Solids, floatsOf, grid, loadMeshes} from './scene_solids.js';
import * as THREE from './three/build/three.module.js';
import {OrbitControls} from './three/examples/jsm/controls/OrbitControls.js';

const RUNNING_PERIOD_MS = 16;
const PAUSED_PERIOD_MS = 200;
/** A press that moves further than this turns the camera, and is no click. */
const CLICK_SLACK = 4;
const GROUND = new THREE.Plane(new THREE.Vector3(0, 1, 0), 0);

export class SceneView {
  /**
   * @param {import('./scalars.js').App} app
   * @param {string} root
   */
  constructor(app, root) {
    this.app = app;
    /** @type {import('./api.js').Entity | null} */
    this.selection = null;
    /** @type {import('./scene_solids.js').Scenery} */
    this.scenery = {entities: [], solids: floatsOf(''), lines: floatsOf(''), meshes: []};
    this.pose = '';
    this.digest = '';
    this.fetching = Promise.resolve();
    this.drawing = false;

    this.renderer = new THREE.WebGLRenderer({antialias: true, alpha: true});
    this.canvas = this.renderer.domElement;
    this.camera = new THREE.PerspectiveCamera(50);
    this.camera.position.set(14, 16, 22);
    this.gizmo =
      new Gizmo(this.camera, this.canvas, () => Promise.all([app.refresh(), this.fetch()]));
    this.orbit = new OrbitControls(this.camera, this.canvas);
    this.orbit.enableKeys = false;
    this.palette = new Palette(app, root, () => this.selection);
    this.solids = new Solids(false);
    this.outlines = new Solids(true);
    this.lines = new Lines();
    const sun = new THREE.DirectionalLight(0xffffff, 0.55);
    sun.position.set(1, 3, 2);
    this.scene = new THREE.Scene().add(sun, new THREE.HemisphereLight(0xffffff, 0x30343c, 0.6),
      grid(), this.solids, this.lines, this.outlines, this.gizmo.proxy, this.gizmo.controls);

    this.note = make('span', 'hint');
    byId('scene-tools').append(...this.gizmo.tools,
      button('Frame', 'Look at the selection, or at everything (F)', () => this.key('f')),
      this.note);
    byId('viewport').append(this.canvas);
    this.#listen();
    this.#poll();
  }

  /** @param {import('./api.js').Entity | null} entity */
  follow(entity) {
    const other = entity?.id !== this.selection?.id;
    this.selection = entity;
    // While clicks place templates, handles would be in their way.
    this.gizmo.follow(this.palette.armed ? null : entity);
    if (other) this.outlines.show(this.scenery, entity?.id);
    const pose = JSON.stringify(entity?.pose ?? null);
    if (other || pose !== this.pose) this.#draw();
    this.pose = pose;
  }

  /**
   * Whether the key means something here.
   * @param {string} key
   */
  key(key) {
    if (key === 'escape') this.palette.arm('');
    if (key === 'f') this.#frame(this.outlines.batches.size > 0 ? this.outlines : this.solids);
    return key === 'f' || this.gizmo.key(key);
  }

  /** One at a time. The page's own polling reports a game that does not answer. */
  fetch() {
    return (this.fetching = this.fetching.then(() => this.#fetchOnce()).catch(() => {}));
  }

  async #fetchOnce() {
    const reply = await call('scene', {digest: this.digest});
    if (reply.digest === this.digest) return;
    await loadMeshes(reply.meshes);
    this.scenery = {...reply, solids: floatsOf(reply.solids), lines: floatsOf(reply.lines)};
    this.solids.show(this.scenery);
    this.outlines.show(this.scenery, this.selection?.id);
    this.lines.show(this.scenery);
    if (!this.digest) this.#frame(this.solids);
    this.digest = reply.digest;
    const count = reply.entities.length.toLocaleString('en');
    setText(this.note, reply.truncated ? `only the first ${count} are drawn` : `${count} drawn`);
    this.#draw();
  }

  /** It rests as long as it has worked, so that a large scene leaves the game and the page time. */
  async #poll() {
    const start = performance.now();
    const shown = !document.hidden && !byId('scene').hidden;
    if (shown) await this.fetch();
    const period = shown && !this.app.paused ? RUNNING_PERIOD_MS : PAUSED_PERIOD_MS;
    setTimeout(() => this.#poll(), Math.max(period, performance.now() - start));
  }

  #draw() {
    if (this.drawing) return;
    this.drawing = true;
    requestAnimationFrame(() => {
      const distance = this.camera.position.distanceTo(this.orbit.target);
      Object.assign(this.camera, {near: distance / 200, far: distance * 200});
      this.camera.updateProjectionMatrix();
      this.renderer.render(this.scene, this.camera);
      this.drawing = false;
    });
  }

  /** @param {Solids} solids */
  #frame(solids) {
    const box = solids.bounds();
    if (box.isEmpty()) return;
    const least = solids === this.solids ? 30 : 8;
    const away = this.camera.position.clone().sub(this.orbit.target)
      .setLength(Math.max(least, box.getSize(new THREE.Vector3()).length()));
    this.camera.position.copy(box.getCenter(this.orbit.target)).add(away);
    this.orbit.update();
  }

  /** @param {MouseEvent} event */
  #ray({clientX, clientY}) {
    const {left, top, width, height} = this.canvas.getBoundingClientRect();
    const raycaster = new THREE.Raycaster();
    raycaster.setFromCamera(
      {x: 2 * (clientX - left) / width - 1, y: 1 - 2 * (clientY - top) / height}, this.camera);
    return raycaster;
  }

  /**
   * Places it on the collider under the pointer, or else on the ground.
   * @param {string} template
   * @param {MouseEvent} event
   */
  #drop(template, event) {
    const raycaster = this.#ray(event);
    const point = this.solids.hits(raycaster).find(hit => !hit.isMarker)?.point ??
      raycaster.ray.intersectPlane(GROUND, new THREE.Vector3()) ?? this.orbit.target;
    const snapped = (/** @type {number} */ value) => this.gizmo.snapped(value, 'translate');
    this.palette.place(template, [snapped(point.x), point.y, snapped(point.z)]);
  }

  /** @param {MouseEvent} event */
  async #click(event) {
    if (this.palette.armed) return this.#drop(this.palette.armed, event);
    const id = this.solids.hits(this.#ray(event))[0]?.id;
    if (!id) return;
    const above = event.shiftKey && await this.app.act('entity', {entity: id});
    this.app.choose(above?.ancestors?.[0]?.id ?? id);
  }

  #listen() {
    const {canvas, gizmo: {controls}} = this;
    new ResizeObserver(() => {
      const {clientWidth: width, clientHeight: height} = byId('viewport');
      if (width === 0 || height === 0) return;
      this.renderer.setPixelRatio(devicePixelRatio);
      this.renderer.setSize(width, height, false);
      this.camera.aspect = width / height;
      this.#draw();
    }).observe(byId('viewport'));
    this.orbit.addEventListener('change', () => this.#draw());
    controls.addEventListener('change', () => this.#draw());
    controls.addEventListener('dragging-changed', () => (this.orbit.enabled = !controls.dragging));

    let pressed = {x: 0, y: 0};
    canvas.addEventListener('mousedown', ({x, y}) => {
      pressed = {x, y};
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    });
    canvas.addEventListener('click', event => {
      if (Math.hypot(event.x - pressed.x, event.y - pressed.y) <= CLICK_SLACK) this.#click(event);
    });
    canvas.addEventListener('dragover', event => {
      if (event.dataTransfer?.types.includes(TEMPLATE_TYPE)) event.preventDefault();
    });
    canvas.addEventListener('drop', event => {
      event.preventDefault();
      this.#drop(event.dataTransfer?.getData(TEMPLATE_TYPE) ?? '', event);
    });
  }
}
