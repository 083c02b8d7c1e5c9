// Reads a scene file. What the library checks itself, such as whether a point is on the mesh, is left to it.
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
  within,
} from './fields';
import type { Rules, Scene, SceneAgent, SceneLink, SceneStamp } from './scene';

const tag = numberThat('a whole number from 0 to 4294967294', (n) => Number.isInteger(n) && n >= 0 && n < 2 ** 32 - 1);
const points = listOf(point);

const costs: Check<Record<string, number>> = (value, at) =>
  Object.fromEntries(
    entriesOf(value, at).map(([key, cost]) => [
      tag(/^\d+$/.test(key) && Number(key), within(at, key)),
      positive(cost, within(at, key)),
    ]),
  );

const rules: Checks<Rules> = {
  costs,
  forbid: listOf(tag),
  one_way: listOf(objectOf<{ from: number; to: number }>({ from: tag, to: tag }, () => ['from', 'to'])),
};

const agentFields = objectOf<SceneAgent>(
  {
    ...rules,
    position: point,
    goal: point,
    waypoints: points,
    goals: points,
    polyline: points,
    chase: whole,
    group: whole,
    radius: amount,
    clearance: amount,
    speed: amount,
    priority: whole,
    enter: amount,
    leave: flag,
    hold: flag,
  },
  () => ['position'],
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

const stampFields: Checks<SceneStamp> = {
  shape: oneOf('box', 'cylinder', 'prism'),
  center: point,
  angle: signed,
  size: point,
  radius: positive,
  height: positive,
  outline: points,
  from: amount,
  until: amount,
  velocity: point,
  stops: amount,
  tag: (value, at) => (value === 'hole' ? value : tag(value, at)),
  priority: whole,
};

function needsOf({ shape }: SceneStamp): (keyof SceneStamp)[] {
  if (shape === 'box') return ['center', 'size'];
  return ['shape', 'center', 'height', shape === 'prism' ? 'outline' : 'radius'];
}

function stamp(isVolume: boolean): Check<SceneStamp> {
  const fields = objectOf(stampFields, (read) => (isVolume ? [...needsOf(read), 'tag'] : needsOf(read)));
  return (value, at) => {
    const read = fields(value, at);
    for (const key of ['until', 'stops'] as const) {
      if ((read[key] ?? Infinity) < (read.from ?? 0)) refuse(within(at, key), 'must not be before "from"');
    }
    const foreign = isVolume ? 'velocity' : 'tag';
    if (foreign in read) at.unknown.push(within(at, foreign).path);
    return { ...read, [foreign]: undefined };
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
    objectOf<SceneLink>({ from: point, to: point, snap: amount, one_way: flag, cost: amount, tag }, () => [
      'from',
      'to',
    ]),
  ),
});

export function readScene(text: string): { scene: Scene; unknown: string[] } {
  const unknown: string[] = [];
  const read = scene(JSON.parse(text), { path: '', unknown });
  // Otherwise any JSON object would pass for an empty scene, and take the place of the present one.
  if (!(read.agents ?? read.obstacles ?? read.volumes ?? read.links)) throw new Error('agents is missing');
  return { scene: read, unknown };
}
