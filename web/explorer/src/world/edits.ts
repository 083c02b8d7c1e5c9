// The obstacles, volumes and links that a scene lays over its mesh. All changes are staged, for the world to commit.
import { type Id, type Mesh, type Shape, type Stamp, TAG_HOLE } from 'byway';
import type { SceneLink, SceneStamp } from '../scene/scene';
import { plus, pointsOf } from '../vectors';

// Times are sums of steps, which round.
const ON_TIME = 1e-9;

function shapeOf({
  shape,
  center,
  angle = 0,
  size = [0, 0, 0],
  radius = 0,
  height = 0,
  outline = [],
}: SceneStamp): Shape {
  if (shape === 'box') return { kind: shape, center, angle, size };
  return shape === 'cylinder'
    ? { kind: shape, center, angle, radius, height }
    : { kind: shape, center, angle, outline, height };
}

function describe({ shape, volume, tag, priority }: Stamp): SceneStamp {
  const common: SceneStamp = { shape: shape.kind, center: shape.center, angle: shape.angle };
  if (volume) Object.assign(common, { tag: tag === TAG_HOLE ? 'hole' : tag, priority });
  if (shape.kind === 'box') return { ...common, size: shape.size };
  const outline = shape.kind === 'prism' ? { outline: pointsOf(shape.outline) } : { radius: shape.radius };
  return { ...common, ...outline, height: shape.height };
}

export interface PlacedStamp {
  spec: SceneStamp;
  /** 0 while it is not in the mesh. */
  id: Id;
  isAtRest?: boolean;
}

function lift(mesh: Mesh, { spec, id }: PlacedStamp): void {
  if (id && spec.tag === undefined) mesh.removeObstacle(id);
  else if (id) mesh.removeVolume(id);
}

export class Edits {
  stamps: PlacedStamp[] = [];
  readonly links = new Map<Id, SceneLink>();

  constructor(private readonly mesh: Mesh) {}

  addStamp(spec: SceneStamp, time: number): PlacedStamp {
    const stamp = { spec, id: this.#place(spec) };
    this.#follow(stamp, time);
    this.stamps.push(stamp);
    return stamp;
  }

  /** Also for those that came within the mesh's file. */
  find(stamp: Stamp): PlacedStamp {
    const id = stamp.obstacle || stamp.volume;
    return this.stamps.find((placed) => placed.id === id) ?? { spec: describe(stamp), id };
  }

  removeStamp(stamp: PlacedStamp): void {
    lift(this.mesh, stamp);
    this.stamps = this.stamps.filter((other) => other !== stamp);
  }

  addLink(spec: SceneLink): Id {
    const options = { oneWay: spec.one_way, cost: spec.cost, tag: spec.tag, snapDistance: spec.snap };
    const id = this.mesh.addLink(spec.from, spec.to, options);
    this.links.set(id, spec);
    return id;
  }

  removeLink(id: Id): void {
    this.mesh.removeLink(id);
    this.links.delete(id);
  }

  /** Brings, moves and lifts what is timed. Returns whether it staged anything. */
  advance(time: number): boolean {
    return this.stamps.filter((stamp) => this.#follow(stamp, time)).length > 0;
  }

  /** Takes all of these out of a copy of the mesh. */
  liftFrom(copy: Mesh): void {
    for (const stamp of this.stamps) lift(copy, stamp);
    for (const id of this.links.keys()) copy.removeLink(id);
  }

  #place(spec: SceneStamp): Id {
    if (spec.tag === undefined) return this.mesh.addObstacle(shapeOf(spec));
    return this.mesh.addVolume(shapeOf(spec), spec.tag === 'hole' ? TAG_HOLE : spec.tag, spec.priority);
  }

  #follow(stamp: PlacedStamp, time: number): boolean {
    const { from = 0, until = Infinity, stops = Infinity, center, angle, velocity } = stamp.spec;
    const isThere = from <= time + ON_TIME && until > time + ON_TIME;
    const hasChanged = isThere !== (stamp.id !== 0);
    if (hasChanged) {
      lift(this.mesh, stamp);
      stamp.id = isThere ? this.#place(stamp.spec) : 0;
    }
    if (!isThere || !velocity?.some(Boolean) || stamp.isAtRest) return hasChanged;
    stamp.isAtRest = stops <= time + ON_TIME;
    const at = plus(center, velocity, Math.min(time, stops) - from);
    this.mesh.moveObstacle(stamp.id, at, angle ?? 0, stamp.isAtRest ? undefined : velocity);
    return true;
  }
}
