// What is under the pointer.
import type { Stamp, Vec3 } from 'byway';
import { Box3, Matrix4, type Ray, Vector3 } from 'three';
import { type Body, isPresent } from '../subject';
import { pointsOf, raised } from '../vectors';
import { FIGURE_HEIGHT } from '../view/figures';
import type { Stage } from '../view/stage';
import type { Bench, Pointer } from './tool';

const REACH_IN_PIXELS = 10;

/** The item with the least score, unless that is infinite. */
function least<T>(items: T[], scoreOf: (item: T) => number): T | undefined {
  let best: { item?: T; score: number } = { score: Infinity };
  for (const item of items) {
    const score = scoreOf(item);
    if (score < best.score) best = { item, score };
  }
  return best.item;
}

export function atHeight(ray: Ray, y: number): Vec3 | undefined {
  const along = (y - ray.origin.y) / ray.direction.y;
  return Number.isFinite(along) ? ray.at(along, new Vector3()).toArray() : undefined;
}

export function pickAgent({ app, stage }: Bench, { ray }: Pointer): Body | undefined {
  return least(app.subject.bodies().filter(isPresent), ({ position, radius }) => {
    const head = raised(position, FIGURE_HEIGHT * radius);
    const gap = Math.sqrt(ray.distanceSqToSegment(new Vector3(...position), new Vector3(...head)));
    const isHit =
      position[1] <= stage.cut && gap <= Math.max(radius, (REACH_IN_PIXELS / 2) * stage.pixelSize(position));
    return isHit ? gap : Infinity;
  });
}

export function pickByPoint<T>(
  stage: Stage,
  { pixel }: Pointer,
  items: T[],
  pointOf: (item: T) => Vec3,
): T | undefined {
  return least(items, (item) => {
    const [x, y] = stage.pixelOf(pointOf(item));
    const gap = Math.hypot(x - pixel[0], y - pixel[1]);
    return gap <= REACH_IN_PIXELS ? gap : Infinity;
  });
}

function boxOf({ shape }: Stamp): Box3 {
  if (shape.kind === 'prism') {
    const corners = pointsOf(shape.outline).map(([x, , z]) => new Vector3(x, 0, z));
    return new Box3().setFromPoints(corners).expandByVector(new Vector3(0, shape.height / 2, 0));
  }
  const size = shape.kind === 'box' ? shape.size : [2 * shape.radius, shape.height, 2 * shape.radius];
  return new Box3().setFromCenterAndSize(new Vector3(), new Vector3(...size));
}

export function pickStamp({ ray }: Pointer, stamps: Stamp[]): Stamp | undefined {
  return least(stamps, (stamp) => {
    const { center, angle } = stamp.shape;
    const local = ray.clone().applyMatrix4(
      new Matrix4()
        .makeRotationY((-angle * Math.PI) / 180)
        .setPosition(...center)
        .invert(),
    );
    return local.intersectBox(boxOf(stamp), new Vector3())?.distanceTo(local.origin) ?? Infinity;
  });
}
