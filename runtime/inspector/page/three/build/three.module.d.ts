// As much of three.js r111 as the page uses. The library itself is embedded at build time.

export const DoubleSide: number;

export class Vector3 {
  constructor(x?: number, y?: number, z?: number);
  x: number;
  y: number;
  z: number;
  set(x: number, y: number, z: number): this;
  copy(other: Vector3): this;
  clone(): Vector3;
  add(other: Vector3): this;
  sub(other: Vector3): this;
  length(): number;
  setLength(length: number): this;
  distanceTo(other: Vector3): number;
  fromArray(numbers: ArrayLike<number>, offset?: number): this;
  toArray(): number[];
}
export class Quaternion {
  fromArray(numbers: number[]): this;
  toArray(): number[];
}
export class Box3 {
  isEmpty(): boolean;
  expandByPoint(point: Vector3): this;
  getCenter(target: Vector3): Vector3;
  getSize(target: Vector3): Vector3;
}
export class Plane {
  constructor(normal: Vector3, constant: number);
}

export class Object3D {
  position: Vector3;
  quaternion: Quaternion;
  scale: Vector3;
  visible: boolean;
  frustumCulled: boolean;
  add(...objects: Object3D[]): this;
  remove(...objects: Object3D[]): this;
  addEventListener(type: string, listener: () => void): void;
}
export class Scene extends Object3D {}
export class PerspectiveCamera extends Object3D {
  constructor(degrees: number);
  aspect: number;
  near: number;
  far: number;
  updateProjectionMatrix(): void;
}
export class HemisphereLight extends Object3D {
  constructor(sky: number, ground: number, intensity: number);
}
export class DirectionalLight extends Object3D {
  constructor(colour: number, intensity: number);
}

export class BufferAttribute {
  constructor(numbers: Float32Array, itemSize: number);
  array: Float32Array;
  needsUpdate: boolean;
}
export class BufferGeometry {
  setAttribute(name: string, attribute: BufferAttribute): this;
  clone(): this;
  dispose(): void;
}
export class BoxBufferGeometry extends BufferGeometry {
  constructor(width: number, height: number, depth: number);
}
export class OctahedronBufferGeometry extends BufferGeometry {
  constructor(radius: number);
}
export class SphereBufferGeometry extends BufferGeometry {
  constructor(radius: number, around: number, along: number);
}
export class CylinderBufferGeometry extends BufferGeometry {
  constructor(top: number, bottom: number, height: number, around: number);
}

export class Material {
  constructor(parameters: Record<string, number | boolean>);
}
export class MeshPhongMaterial extends Material {}
export class MeshBasicMaterial extends Material {}
export class LineBasicMaterial extends Material {}

export class InstancedMesh extends Object3D {
  constructor(geometry: BufferGeometry, material: Material, count: number);
  geometry: BufferGeometry;
  count: number;
  instanceMatrix: BufferAttribute;
}
export class LineSegments extends Object3D {
  constructor(geometry: BufferGeometry, material: Material);
  geometry: BufferGeometry;
}

export class Raycaster {
  ray: {intersectPlane(plane: Plane, target: Vector3): Vector3 | null};
  setFromCamera(point: {x: number, y: number}, camera: PerspectiveCamera): void;
  intersectObject(mesh: InstancedMesh): {distance: number, point: Vector3, instanceId: number}[];
}
export class WebGLRenderer {
  constructor(parameters: {antialias: boolean, alpha: boolean});
  domElement: HTMLCanvasElement;
  setPixelRatio(ratio: number): void;
  setSize(width: number, height: number, updateStyle: boolean): void;
  render(scene: Scene, camera: PerspectiveCamera): void;
}
