import type { Vec3 } from 'byway';
import type { Ray } from 'three';
import type { App } from '../app';
import type { Facts } from '../ui/facts';
import type { Look } from '../view/look';
import type { Sketch } from '../view/sketch';
import type { Pixel, Stage } from '../view/stage';

export interface Bench {
  app: App;
  stage: Stage;
  look: Look;
}

export interface Pointer {
  pixel: Pixel;
  ray: Ray;
  /** Where the ray meets the mesh, or else the height at which it last did. */
  point: Vec3;
  isOnMesh: boolean;
  shift: boolean;
}

export interface Drag {
  move: (pointer: Pointer) => void;
  end?: (pointer: Pointer) => void;
}

export interface Tool {
  name: string;
  /** A path for a box of 24 by 24. */
  icon: string;
  hint: string;
  /** It changes the world, so it rests while a recording is shown. */
  edits?: boolean;
  options?: HTMLElement[];
  /** The left button has gone down. Unless this gives a drag, dragging moves the camera. */
  press?: (pointer: Pointer) => Drag | undefined;
  click?: (pointer: Pointer) => void;
  /** Draws what it has to show in this frame, and says it in words. */
  show?: (pointer: Pointer | undefined, sketch: Sketch) => Facts;
  /** Forgets its points: other ground is shown, or the user has pressed Escape. */
  reset?: () => void;
}
