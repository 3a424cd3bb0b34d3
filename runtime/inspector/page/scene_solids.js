// The game's solids and lines as objects of three.js, with one draw call for each kind.

import {bytesOf, call} from './api.js';
import * as THREE from './three/build/three.module.js';

/**
 * @typedef {{entities: string[], solids: Float32Array, lines: Float32Array,
 *   meshes: {key: string, entity: string}[]}} Scenery
 * @typedef {{mesh: THREE.InstancedMesh, owners: string[], isMarker: boolean}} Batch
 */

/** As the API lays them out. */
const SOLID_SIZE = 15;
const LINE_SIZE = 7;
const MARKERS = 2;
const SHAPES = [
  new THREE.OctahedronBufferGeometry(0.3), new THREE.OctahedronBufferGeometry(0.04),
  new THREE.BoxBufferGeometry(2, 2, 2), new THREE.SphereBufferGeometry(1, 12, 8),
  new THREE.CylinderBufferGeometry(1, 1, 2, 12), new THREE.CylinderBufferGeometry(0, 1, 2, 12),
];
const SHAPE_COLOURS = [0x6cb6ff, 0xdde3ee, 0x9aa6ba, 0x8fb8a4, 0xb3a68f, 0xb39aa8];
const MESH_COLOUR = 0x7d8a78;
const GRID_COLOUR = 0x232a36;
const GRID_REACH = 40;
const AMBER = 0xf0b354;
const LINE_COLOURS = [0xdde3ee, 0xd58cff];

/** @param {string} base64 */
export const floatsOf = base64 => new Float32Array(bytesOf(base64).buffer);

/** @param {Float32Array} corners */
const geometryOf = corners =>
  new THREE.BufferGeometry().setAttribute('position', new THREE.BufferAttribute(corners, 3));

/** @type {Map<string, THREE.BufferGeometry>} */
const meshes = new Map();

/**
 * Fetches the triangles that are not here yet, and forgets those that have gone.
 * @param {Scenery['meshes']} wanted
 */
export async function loadMeshes(wanted) {
  const keys = new Set(wanted.map(({key}) => key));
  for (const key of meshes.keys()) if (!keys.has(key)) meshes.delete(key);
  for (const {key, entity} of wanted) {
    if (meshes.has(key)) continue;
    meshes.set(key, geometryOf(floatsOf((await call('mesh', {entity})).triangles)));
  }
}

/**
 * Copies a solid's matrix to an instance's.
 * @param {Float32Array} solids
 * @param {number} solid Where it starts.
 * @param {Float32Array} matrices
 * @param {number} instance
 */
function copyMatrix(solids, solid, matrices, instance) {
  for (let i = 0; i < 12; ++i) {
    matrices[16 * instance + i + Math.floor(i / 3)] = solids[solid + 3 + i];
  }
  matrices[16 * instance + 15] = 1;
}

export class Solids extends THREE.Object3D {
  /** @param {boolean} outlines Whether it marks a selection, over everything else. */
  constructor(outlines) {
    super();
    this.outlines = outlines;
    /** @type {Map<string, Batch>} */
    this.batches = new Map();
    /** @type {Map<string, THREE.Material>} */
    this.materials = new Map();
  }

  /**
   * @param {number} kind
   * @param {boolean} trigger
   */
  #material(kind, trigger) {
    const color = trigger ? AMBER : SHAPE_COLOURS[kind] ?? MESH_COLOUR;
    const material = this.materials.get(`${color}`) ?? (this.outlines
      ? new THREE.MeshBasicMaterial({color: AMBER, wireframe: true, depthTest: false})
      : new THREE.MeshPhongMaterial({color, flatShading: true, shininess: 0, side: THREE.DoubleSide,
        transparent: trigger, opacity: trigger ? 0.25 : 1, depthWrite: !trigger}));
    this.materials.set(`${color}`, material);
    return material;
  }

  /**
   * @param {Scenery} scenery
   * @param {string} [only] An entity.
   */
  show({entities, solids, meshes: listed}, only) {
    /** @type {Map<number, number[]>} By twice the kind, plus one for a trigger. */
    const groups = new Map();
    for (let at = 0; at < solids.length; at += SOLID_SIZE) {
      if (this.outlines && entities[solids[at + 2]] !== only) continue;
      const group = 2 * solids[at] + solids[at + 1];
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)?.push(at);
    }
    const old = this.batches;
    this.batches = new Map();
    for (const [group, members] of groups) {
      const kind = group >> 1;
      const key = listed[kind - SHAPES.length]?.key ?? '';
      const geometry = SHAPES[kind] ?? meshes.get(key);
      if (!geometry) continue;
      let mesh = old.get(`${group} ${key}`)?.mesh;
      if (!mesh || mesh.instanceMatrix.array.length < 16 * members.length) {
        mesh = new THREE.InstancedMesh(geometry.clone(), this.#material(kind, group % 2 === 1),
          2 * members.length);
        mesh.frustumCulled = false;
        this.add(mesh);
      }
      const matrices = mesh.instanceMatrix;
      members.forEach((at, instance) => copyMatrix(solids, at, matrices.array, instance));
      matrices.needsUpdate = true;
      mesh.count = members.length;
      const owners = members.map(at => entities[solids[at + 2]]);
      this.batches.set(`${group} ${key}`, {mesh, owners, isMarker: kind < MARKERS});
    }
    for (const [name, {mesh}] of old) {
      if (this.batches.get(name)?.mesh === mesh) continue;
      this.remove(mesh);
      mesh.geometry.dispose();
    }
  }

  /**
   * What the ray meets, nearest first.
   * @param {THREE.Raycaster} raycaster
   */
  hits(raycaster) {
    return [...this.batches.values()]
      .flatMap(({mesh, owners, isMarker}) => raycaster.intersectObject(mesh).map(
        ({distance, point, instanceId}) => ({distance, point, isMarker, id: owners[instanceId]})))
      .sort((a, b) => a.distance - b.distance);
  }

  /** The box around the solids' middles, and as far as their axes reach. */
  bounds() {
    const box = new THREE.Box3();
    const [middle, axis] = [new THREE.Vector3(), new THREE.Vector3()];
    for (const {mesh: {count, instanceMatrix: {array}}} of this.batches.values()) {
      for (let at = 0; at < 16 * count; at += 16) {
        for (let row = 0; row < 12; row += 4) {
          axis.fromArray(array, at + row);
          box.expandByPoint(middle.fromArray(array, at + 12).add(axis));
          box.expandByPoint(middle.fromArray(array, at + 12).sub(axis));
        }
      }
    }
    return box;
  }
}

/** The ground. Its lines are short, as a software renderer drops those that pass the camera. */
export function grid() {
  const ends = [];
  for (let across = -GRID_REACH; across <= GRID_REACH; ++across) {
    for (let along = -GRID_REACH; along < GRID_REACH; along += 2) {
      ends.push(across, 0, along, across, 0, along + 2, along, 0, across, along + 2, 0, across);
    }
  }
  return new THREE.LineSegments(geometryOf(new Float32Array(ends)),
    new THREE.LineBasicMaterial({color: GRID_COLOUR}));
}

/** Bones and links. */
export class Lines extends THREE.Object3D {
  constructor() {
    super();
    this.kinds = LINE_COLOURS.map(color => new THREE.LineSegments(geometryOf(new Float32Array()),
      new THREE.LineBasicMaterial({color, depthTest: false})));
    this.add(...this.kinds);
  }

  /** @param {Scenery} scenery */
  show({lines}) {
    this.kinds.forEach((segments, kind) => {
      const ends = [];
      for (let at = 0; at < lines.length; at += LINE_SIZE) {
        if (lines[at] === kind) ends.push(...lines.subarray(at + 1, at + LINE_SIZE));
      }
      segments.geometry.dispose();
      segments.geometry = geometryOf(new Float32Array(ends));
      segments.visible = ends.length > 0;
    });
  }
}
