// The options and the results of searches.
import { refuse } from './errors.js';
import * as C from './generated/c.js';
import { c, heap, setWord, word } from './runtime.js';
import { lengthOf, POINT_SIZE, putPoints, reserve, reserveZeroed, takeArray, takePoints } from './scratch.js';
import { type Layout, type Options, putDef, take, takeList, throwIf, write } from './structs.js';
import { real, uint32 } from './values.js';

/** The cost of ground that may not be entered. */
export const FORBIDDEN = Infinity;

/** Rules for crossing tagged ground. */
export interface Traversal extends Options<C.Traversal> {
  /** For each tag, a multiple of distance, or FORBIDDEN. Other tags cost 1. */
  costs?: Readonly<Record<number, number>> | undefined;
  /** Steps from one tag onto another that may not be taken. Barring only one direction makes a one-way passage. */
  barredSteps?: readonly (readonly [from: number, to: number])[] | undefined;
}

export interface PathOptions extends Options<C.PathDef> {
  traversal?: Traversal | undefined;
}

/** A copy, which stays as it is whatever becomes of the query or the mesh. */
export interface Path extends C.Path {
  /** X, Y and Z of the start, the corners, the ends of links, and the end. */
  points: Float64Array;
  links: C.PathLink[];
  /** With `wantSurface`: `points`, and one more wherever the slope changes. */
  surfacePoints: Float64Array | undefined;
  /** With `wantCorridor`: the polygons that it runs over. */
  corridor: Uint32Array | undefined;
  /** With `wantTags`: where it starts, and where the tag changes. */
  tags: C.PathTag[] | undefined;
}

/** Many paths, in a few arrays. Path i has the points from `starts[i]` up to `starts[i + 1]`. */
export interface Paths {
  statuses: C.PathStatus[];
  lengths: Float64Array;
  costs: Float64Array;
  starts: Uint32Array;
  points: Float64Array;
  /** With `wantSurface`: the `surfacePoints` of all, in the same way. */
  surface: { starts: Uint32Array; points: Float64Array } | undefined;
}

type Room = (size: number) => number;

function putList<T>(layout: Layout<T>, items: readonly Options<T>[], room: Room): number {
  const at = room(items.length * layout.size);
  items.forEach((item, i) => write(layout, at + i * layout.size, item));
  return at;
}

/** @internal Its arrays come from `room`. */
export function putTraversal(rules: Traversal, room: Room = reserve): number {
  const { at } = C.Traversal;
  const traversal = putDef(C.Traversal, c.bw_init_traversal, rules, ['costs', 'barredSteps']);
  if (rules.costs && Object.getPrototypeOf(rules.costs) === Map.prototype) refuse('costs', 'a plain object');
  const costs = Object.entries(rules.costs ?? {}).map(([tag, cost]) => ({
    tag: Number(tag),
    cost: real(cost, 'costs'),
  }));
  const steps = Array.from(rules.barredSteps ?? [], (step) => ({
    from: uint32(step[0], 'barredSteps'),
    to: uint32(step[1], 'barredSteps'),
  }));
  setWord(traversal + at.costs, putList(C.TagCost, costs, room));
  setWord(traversal + at.costCount, costs.length);
  setWord(traversal + at.barredSteps, putList(C.TagStep, steps, room));
  setWord(traversal + at.barredStepCount, steps.length);
  return traversal;
}

const WITH_TRAVERSAL = ['traversal'];

/** @internal */
export function putPathDef(options: PathOptions | undefined): number {
  if (options === undefined) return 0;
  const def = putDef(C.PathDef, c.bw_init_path_def, options, WITH_TRAVERSAL);
  if (options.traversal) setWord(def + C.PathDef.at.traversal, putTraversal(options.traversal));
  return def;
}

/** @internal */
export function takePath(address: number): Path {
  const { at } = C.Path;
  throwIf(word(address + at.error));
  const surfaceCount = word(address + at.surfacePointCount);
  const corridorCount = word(address + at.corridorCount);
  const tagCount = word(address + at.tagCount);
  const path = take(C.Path, address) as Path;
  path.points = takePoints(word(address + at.points), word(address + at.pointCount));
  path.links = takeList(C.PathLink, word(address + at.links), word(address + at.linkCount));
  path.surfacePoints = surfaceCount ? takePoints(word(address + at.surfacePoints), surfaceCount) : undefined;
  path.corridor = corridorCount ? takeArray(Uint32Array, word(address + at.corridor), corridorCount) : undefined;
  path.tags = tagCount ? takeList(C.PathTag, word(address + at.tags), tagCount) : undefined;
  return path;
}

function joinPoints(paths: Uint32Array, pointsAt: number, countAt: number): Pick<Paths, 'starts' | 'points'> {
  const view = heap();
  const starts = new Uint32Array(paths.length + 1);
  paths.forEach((path, i) => (starts[i + 1] = starts[i] + word(path + countAt)));
  const points = new Float64Array(starts[paths.length] * 3);
  paths.forEach((path, i) => {
    let from = word(path + pointsAt);
    for (let to = starts[i] * 3; to < starts[i + 1] * 3; to++, from += POINT_SIZE / 3)
      points[to] = view.getFloat64(from, true);
  });
  return { starts, points };
}

/** @internal */
export function takePaths(list: number, wantSurface = false): Paths {
  const { at } = C.Path;
  throwIf(word(list + C.PathList.at.error));
  const paths = takeArray(Uint32Array, word(list + C.PathList.at.paths), word(list + C.PathList.at.count));
  const view = heap();
  const statuses: C.PathStatus[] = [];
  const lengths = new Float64Array(paths.length);
  const costs = new Float64Array(paths.length);
  paths.forEach((path, i) => {
    throwIf(word(path + at.error));
    statuses.push(C.PathStatus[word(path + at.status)]);
    lengths[i] = view.getFloat64(path + at.length, true);
    costs[i] = view.getFloat64(path + at.cost, true);
  });
  const surface = wantSurface ? joinPoints(paths, at.surfacePoints, at.surfacePointCount) : undefined;
  return { statuses, lengths, costs, ...joinPoints(paths, at.points, at.pointCount), surface };
}

/** @internal What it takes to follow, draw or record a path. */
export function putPath({
  status,
  profile,
  points,
  links,
  surfacePoints,
}: Pick<Path, 'status' | 'profile' | 'points' | 'links'> & Partial<Path>): number {
  const { at } = C.Path;
  const path = write(C.Path, reserveZeroed(C.Path.size), { status, profile });
  const copy = putPoints(points, 'points');
  setWord(path + at.points, copy.at);
  setWord(path + at.pointCount, copy.count);
  if (surfacePoints) {
    const surface = putPoints(surfacePoints, 'surfacePoints');
    setWord(path + at.surfacePoints, surface.at);
    setWord(path + at.surfacePointCount, surface.count);
  }
  setWord(path + at.linkCount, lengthOf(links, 'links'));
  setWord(path + at.links, putList(C.PathLink, links, reserveZeroed));
  return path;
}
