import {Object3D, PerspectiveCamera} from '../../../build/three.module.js';

export class TransformControls extends Object3D {
  constructor(camera: PerspectiveCamera, element: HTMLElement);
  mode: string;
  /** The handle under the pointer. */
  axis: string | null;
  dragging: boolean;
  attach(object: Object3D): this;
  detach(): this;
  setMode(mode: string): void;
  setRotationSnap(radians: number | null): void;
}
