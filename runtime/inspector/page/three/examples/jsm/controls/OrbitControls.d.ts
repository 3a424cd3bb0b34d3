import {PerspectiveCamera, Vector3} from '../../../build/three.module.js';

export class OrbitControls {
  constructor(camera: PerspectiveCamera, element: HTMLElement);
  target: Vector3;
  enabled: boolean;
  enableKeys: boolean;
  update(): void;
  addEventListener(type: 'change', listener: () => void): void;
}
