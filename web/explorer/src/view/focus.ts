// The part of a level that is worth looking at first.
import { Box3, type BufferAttribute, Vector3 } from 'three';

const MOST_SAMPLES = 10_000;
const LEFT_OUT = 0.01;

/** All of `bounds`, unless nearly all the corners lie in a small part of them, as a town does on a vast plane. */
export function focusOf(corners: BufferAttribute, origin: Vector3, bounds: Box3): Box3 {
  const count = Math.min(corners.count, MOST_SAMPLES);
  if (!count) return bounds.clone();
  const ranges = [0, 1, 2].map((axis) => {
    const at = (i: number) => corners.getComponent(Math.floor((i * corners.count) / count), axis);
    const values = Float32Array.from({ length: count }, (_, i) => at(i)).sort();
    const skipped = Math.floor(LEFT_OUT * count);
    return [values[skipped], values[count - 1 - skipped]];
  });
  const [low, high] = [0, 1].map((end) => new Vector3().fromArray(ranges.map((range) => range[end])));
  const isSmall = low.distanceTo(high) < bounds.min.distanceTo(bounds.max) / 4;
  return isSmall ? new Box3(low, high).translate(origin) : bounds.clone();
}
