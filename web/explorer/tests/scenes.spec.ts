// The explorer's reader of scenes against the program's. These tests need no browser.
import { expect, test } from '@playwright/test';
import { readScene } from '../src/scene/read';
import { type Scene, writeScene } from '../src/scene/scene';
import { planeFor } from '../src/world/ground';
import { World } from '../src/world/world';
import { type Files, yard } from './files';
import { run } from './program';

const MESHES: Files = { 'yard.txt': yard().save('txt') };

/** It has every field. The second agent may cross what the scene forbids. */
const FULL: Scene = {
  mesh: 'yard.txt',
  mesh_radius: 0.25,
  dt: 0.1,
  duration: 12,
  planner: 'shortest',
  costs: { 1: 4 },
  forbid: [2],
  one_way: [{ from: 0, to: 3 }],
  agents: [
    { position: [2, 0, 2], goal: [18, 0, 2], radius: 0.4, clearance: 0.5, speed: 1.2, priority: 5, hold: false },
    { position: [2, 0, 18], waypoints: [[4, 0, 16]], goal: [18, 0, 18], costs: { 2: 1 } },
    { position: [3, 0, 17], goal: [18, 0, 17], forbid: [1], one_way: [{ from: 1, to: 0 }], enter: 1 },
    { position: [2, 0, 10], goals: [[15, 0, 10]], leave: true },
    {
      position: [15, 0, 7],
      polyline: [
        [15, 0, 7],
        [13, 0, 12],
      ],
    },
    { position: [5, 0, 7], chase: 0 },
    { position: [6, 0, 1], goal: [6, 0, 13], group: 1 },
    { position: [7, 0, 1], goal: [6, 0, 13], group: 1 },
  ],
  obstacles: [
    { shape: 'box', center: [13, 1, 2], size: [1, 2, 2], angle: 30, from: 1, until: 11 },
    { shape: 'cylinder', center: [3, 1, 6], radius: 0.5, height: 2, velocity: [1, 0, 0], stops: 3 },
  ],
  volumes: [
    { shape: 'box', center: [10, 0, 18.5], size: [2, 2, 3], tag: 2, priority: 1 },
    {
      shape: 'prism',
      center: [9, 0, 2],
      outline: [
        [0, 0, -1],
        [2, 0, 0],
        [0, 0, 1],
      ],
      height: 1,
      tag: 1,
    },
    { shape: 'cylinder', center: [6, 0, 10], radius: 0.7, height: 1, tag: 3, until: 8 },
    { shape: 'cylinder', center: [7, 0, 15], radius: 0.4, height: 1, tag: 'hole', from: 2 },
  ],
  links: [{ from: [8.5, 0, 10], to: [11.5, 0, 10], snap: 1, one_way: true, cost: 2, tag: 4 }],
};

function simulate(scene: string | Uint8Array, meshes = MESHES) {
  return run('byway', ['simulate', 'scene.json', '--trace', 'out', '--threads', '1'], {
    ...meshes,
    'scene.json': scene,
  });
}

function open(content: string | Uint8Array): { world: World; unknown: string[] } {
  const { scene, unknown } = readScene(Buffer.from(content));
  if (!scene.agents) throw new Error('it is a world');
  const ground = scene.mesh ? { name: scene.mesh, bytes: MESHES[scene.mesh] as Uint8Array } : planeFor(scene);
  return { world: new World(ground, scene), unknown };
}

const WALKS: Record<string, Scene> = {
  'every field': FULL,
  'agents that plan among agents': { ...FULL, planner: 'mang' },
  'a mesh that is shrunk by its largest agent': { ...FULL, mesh_radius: undefined },
  'a mesh that is not shrunk': { ...FULL, mesh_radius: 0 },
  'no mesh': { ...FULL, mesh: undefined },
};

for (const [name, scene] of Object.entries(WALKS)) {
  test(`a scene with ${name} walks as in the program, also once it is saved`, () => {
    const text = JSON.stringify(scene);
    const { world } = open(text);
    const trace = String(simulate(text).out);
    const last = trace
      .trim()
      .split('\n')
      .slice(-8)
      .map((row) => row.split(','));
    while (world.time < Number(last[0][0]) - 1e-6) world.step();
    expect(world.bodies().map(({ position: [x, , z], state }) => [x, z, state])).toEqual(
      last.map((row) => [expect.closeTo(Number(row[2]), 8), expect.closeTo(Number(row[4]), 8), row[7]]),
    );
    const { name, bytes } = world.bareGround();
    expect(String(simulate(writeScene(world.toScene()), { [name]: bytes }).out) === trace).toBe(true);
  });
}

test('saving keeps every field, also those that are ignored', () => {
  const noted = JSON.stringify(FULL).replace(/{"(position|shape|from|mesh)"/g, '{"__proto__":{"a \\"b":[1]},"$1"');
  const text = noted.replace('"angle":30', '"angle":30,"tag":"crate","radius":-1');
  const saved = JSON.parse(writeScene(open(text).world.toScene())) as Scene;
  expect(JSON.stringify(saved).match(/__proto__/g)).toEqual(text.match(/__proto__/g));
  expect(saved).toEqual({ ...(JSON.parse(text) as Scene), mesh: 'yard.byway' });
});

/** The value, with one part at a time replaced. */
function* changesOf(value: unknown, others: unknown[]): Generator {
  if (typeof value !== 'object' || !value) return;
  for (const [key, part] of Object.entries(value)) {
    const put = (other: unknown) => Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: other });
    // Of the numbers in a point or a list of tags, one is enough.
    if (Array.isArray(value) && key !== '0' && typeof part === 'number') continue;
    for (const other of others) yield put(other);
    for (const changed of changesOf(part, others)) yield put(changed);
  }
}

function verdictOf(text: string | Uint8Array): string {
  try {
    const { world, unknown } = open(text);
    world.destroy();
    return unknown.length ? 'warned' : 'read';
  } catch {
    return 'refused';
  }
}

function disagreements(texts: (string | Uint8Array)[]): string[] {
  return texts.flatMap((text) => {
    const { out, complaint } = simulate(text);
    const [ours, theirs] = [verdictOf(text), !out ? 'refused' : complaint.includes('warning') ? 'warned' : 'read'];
    return ours === theirs ? [] : `${ours} here, but ${theirs} there: ${complaint} ${String(text)}`;
  });
}

test('a changed field is read, ignored or refused as by the program', () => {
  const { agents = [], obstacles = [], volumes = [], links, ...settings } = FULL;
  const small = (more: object) => ({ mesh: FULL.mesh, agents: [{ position: [2, 0, 2] }], ...more });
  const parts = [
    settings,
    { links },
    ...agents.slice(0, -1).map((agent) => ({ agents: [{ position: [2, 0, 2] }, agent] })),
    ...obstacles.map((obstacle) => ({ obstacles: [obstacle] })),
    ...volumes.slice(0, 2).map((volume) => ({ volumes: [volume] })),
  ];
  const scenes = parts.flatMap((part) => [...changesOf(part, [null, 'x', 0, -1, 1.5, 1e10, []])] as object[]);
  const texts = new Set(scenes.map((scene) => JSON.stringify({ ...small(scene), duration: 0 })));
  // BYWAY_EVERY=1 tries them all.
  const every = Number(process.env.BYWAY_EVERY ?? 12);
  expect(texts.size).toBeGreaterThan(600);
  expect(disagreements([...texts].filter((_, i) => i % every === 0))).toEqual([]);
});

test('odd text and odd mixes of fields fare as in the program', () => {
  const [at, box] = ['"position":[2,0,2]', '"shape":"box","center":[5,0,5],"size":[1,1,1]'];
  const texts = [
    `"agents":[{${at},${at}}]`,
    `"agents":[],"\\u0061gents":[]`,
    `"agents":[],"note":"{\\"a\\":1,\\"a\\":"`,
    `"agents":[],"planner":"mang"`,
    `"agents":[{${at},"goals":null,"polyline":null}]`,
    `"agents":[],"costs":{"x":1}`,
    `"agents":[],"costs":{"1":1e7}`,
    `"agents":[],"one_way":[{"from":1,"to":1}]`,
    `"agents":[],"obstacles":[{${box},"radius":"x"}]`,
    `"agents":[],"obstacles":[{${box},"priority":1}]`,
    `"agents":[],"obstacles":[{${box},"stops":1}]`,
    `"agents":[],"volumes":[{${box},"tag":1,"velocity":1}]`,
    `"agents":[{${at},"goal":[3,0,3],"chase":0}]`,
    `"agents":[{${at},"group":1,"waypoints":[[3,0,3]]}]`,
    `"agents":[{${at},"waypoints":[],"goals":[[3,0,3]]}]`,
    `"agents":[{${at},"goal":[3,9,3]}]`,
    `"agents":[{${at},"goal":[3,9,3]}],"obstacles":[{${box}}]`,
  ].map((fields) => `{"duration":0,${fields}}`);
  const wide = Buffer.from(texts[2], 'utf16le');
  expect(disagreements([...texts, '', '[]', wide, Buffer.from(wide).swap16(), `\ufeff${texts[2]}\x1a`])).toEqual([]);
});
