// The shapes of obstacles and volumes.
import { refuse } from './errors.js';
import * as C from './generated/c.js';
import { setWord, word } from './runtime.js';
import { putPoints, reserveZeroed, takePoints } from './scratch.js';
import { allowOnly, take, write } from './structs.js';
import { type Point, type Points, real, type Vec3 } from './values.js';

/**
 * An upright solid. `center` is halfway up, and `angle` turns its own +X axis towards +Z, in degrees. The `outline` of
 * a prism is measured from `center`, before it is turned, and its Y is ignored.
 */
export type Shape<P = Point, Outline = Points> = { center: P; angle?: number } & (
  | { kind: 'box'; size: P }
  | { kind: 'cylinder'; radius: number; height: number }
  | { kind: 'prism'; outline: Outline; height: number }
);

/** An obstacle or a volume, as it was last committed. One of its two ids is 0. */
export interface Stamp extends Omit<C.Stamp, 'shape'> {
  shape: Shape<Vec3, Float64Array> & { angle: number };
}

const SIZES = { box: ['size'], cylinder: ['radius', 'height'], prism: ['outline', 'height'] };

/** @internal */
export function putShape(shape: Shape | null | undefined): number {
  if (!shape?.kind || !(shape.center as Point | undefined)) refuse('shape', 'an object with a `kind` and a `center`');
  const { kind, center, angle } = shape;
  const at = write(C.Shape, reserveZeroed(C.Shape.size), { kind, center, angle });
  allowOnly(shape, ['kind', 'center', 'angle', ...SIZES[kind]]);
  if (shape.kind === 'box' && !(shape.size as Point | undefined)) refuse('size', '[x, y, z] or {x, y, z}');
  write(C.Shape, at, { size: shape.kind === 'box' ? shape.size : [0, real(shape.height, 'height'), 0] });
  if (shape.kind === 'cylinder') write(C.Shape, at, { radius: real(shape.radius, 'radius') });
  if (shape.kind === 'prism') {
    const outline = putPoints(shape.outline, 'outline');
    setWord(at + C.Shape.at.outline, outline.at);
    setWord(at + C.Shape.at.outlineCount, outline.count);
  }
  return at;
}

/** @internal */
export function takeStamp(at: number): Stamp {
  const stamp = take(C.Stamp, at);
  const { kind, center, angle, size, radius } = stamp.shape;
  if (kind === 'box') return { ...stamp, shape: { kind, center, angle, size } };
  if (kind === 'cylinder') return { ...stamp, shape: { kind, center, angle, radius, height: size[1] } };
  const shape = at + C.Stamp.at.shape;
  const outline = takePoints(word(shape + C.Shape.at.outline), word(shape + C.Shape.at.outlineCount));
  return { ...stamp, shape: { kind, center, angle, outline, height: size[1] } };
}
