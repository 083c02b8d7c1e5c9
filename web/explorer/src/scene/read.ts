// Reads a scene or a world file, as cli/scene.c and cli/world.c do; tests/scenes.spec.ts holds them to each other.
// What the library checks itself, such as whether a point is on the mesh, is left to it.
import type { Vec3 } from 'byway';
import {
  amount,
  type Check,
  type Checks,
  entriesOf,
  flag,
  listOf,
  numberThat,
  objectOf,
  oneOf,
  point,
  positive,
  refuse,
  signed,
  where,
  whole,
  wholeUpTo,
  within,
} from './fields';
import { readJson } from './json';
import { needsGround, type Rules, type Scene, type SceneAgent, type SceneLink, type SceneStamp } from './scene';

const tag = numberThat('a whole number from 0 to 4294967294', (n) => Number.isInteger(n) && n >= 0 && n < 2 ** 32 - 1);
const cost = numberThat('a number from 0.000001 to 1000000; see also "forbid"', (n) => n >= 1e-6 && n <= 1e6);

const costs: Check<Record<string, number>> = (value, at) =>
  Object.fromEntries(
    entriesOf(value, at).map(([key, multiple]) => [
      tag(/^\d+$/.test(key) && Number(key), within(at, key)),
      cost(multiple, within(at, key)),
    ]),
  );

const step: Check<{ from: number; to: number }> = (value, at) => {
  const read = objectOf<{ from: number; to: number }>({ from: tag, to: tag }, ['from', 'to'])(value, at);
  return read.from === read.to ? refuse(within(at, 'to'), 'must be another tag than "from"') : read;
};

const rules: Checks<Rules> = { costs, forbid: listOf(tag), one_way: listOf(step) };

const agentFields = objectOf<SceneAgent>(
  {
    ...rules,
    position: point,
    goal: point,
    waypoints: listOf(point),
    goals: listOf(point, 1),
    polyline: listOf(point, 2),
    chase: whole,
    group: whole,
    radius: amount,
    clearance: amount,
    speed: amount,
    priority: wholeUpTo(100),
    enter: amount,
    leave: flag,
    hold: flag,
  },
  ['position'],
);

const agent: Check<SceneAgent> = (value, at) => {
  const read = agentFields(value, at);
  const orders = [read.goal ?? read.waypoints?.at(0), read.goals, read.polyline, read.chase];
  if (orders.filter((order) => order !== undefined).length > 1) refuse(at, 'has more than one kind of goal');
  if (read.group !== undefined && (read.waypoints?.length || read.goals || read.polyline)) {
    refuse(at, 'is a member of a group, which takes only "goal"');
  }
  return read;
};

const size: Check<Vec3> = (value, at) =>
  point(value, at).every((length) => length > 0) ? (value as Vec3) : refuse(at, 'must be above 0');

const SHAPES = new Map<unknown, Checks<SceneStamp>>([
  ['box', { size }],
  ['cylinder', { radius: positive, height: positive }],
  ['prism', { outline: listOf(point, 3), height: positive }],
]);

const placing = { shape: oneOf('box', 'cylinder', 'prism'), center: point, angle: signed, from: amount, until: amount };
const tagging: Checks<SceneStamp> = {
  tag: (value, at) => (value === 'hole' ? value : tag(value, at)),
  priority: wholeUpTo(2 ** 31 - 1),
};

// Which fields count depends on the shape, and `stops` counts only with a `velocity`.
function stamp(isVolume: boolean): Check<SceneStamp> {
  return (value, at) => {
    const { shape, velocity } = Object.fromEntries(entriesOf(value, at));
    const sizes = SHAPES.get(shape) ?? {};
    const moving = { velocity: point, stops: velocity ? amount : undefined };
    const required = ['shape', 'center', ...Object.keys(sizes), ...(isVolume ? ['tag'] : [])] as (keyof SceneStamp)[];
    const read = objectOf<SceneStamp>({ ...placing, ...sizes, ...(isVolume ? tagging : moving) }, required)(value, at);
    for (const key of ['until', 'stops'] as const) {
      if ((read[key] ?? Infinity) < (read.from ?? 0)) refuse(within(at, key), 'must not be before "from"');
    }
    return read;
  };
}

const scene = objectOf<Scene>({
  ...rules,
  mesh: where("a file's name", (value) => typeof value === 'string' && value !== ''),
  mesh_radius: amount,
  dt: positive,
  duration: amount,
  planner: oneOf('shortest', 'mang'),
  agents: listOf(agent),
  obstacles: listOf(stamp(false)),
  volumes: listOf(stamp(true)),
  links: listOf(
    objectOf<SceneLink>({ from: point, to: point, snap: amount, one_way: flag, cost: amount, tag }, ['from', 'to']),
  ),
});

/** One without `agents` is a world. */
export function readScene(bytes: Uint8Array): { scene: Scene; unknown: string[] } {
  const unknown: string[] = [];
  const read = scene(readJson(bytes), { path: '', unknown });
  // Otherwise any JSON object would pass for an empty scene, and take the place of the present one.
  const parts = [read.agents, read.obstacles, read.volumes, read.links, read.costs, read.forbid, read.one_way];
  if (!parts.some(Boolean)) throw new Error('agents is missing, and so is all that a world file has');
  if (read.agents && read.planner === 'mang' && !read.mesh && !needsGround(read)) {
    throw new Error('planner can be "mang" only with a mesh');
  }
  return { scene: read, unknown };
}
