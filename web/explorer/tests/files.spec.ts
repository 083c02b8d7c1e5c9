import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect } from '@playwright/test';
import { Crowd, loadMesh } from 'byway';
import type { Scene } from '../src/scene/scene';
import { type Files, FLOOR_BUFFER, floorGltf, yard, yardWith } from './files';
import { test } from './user';

test('a mesh is saved in every format, and opened again', async ({ user }) => {
  await user.set('Open OBJ as', 'navmesh');
  for (const format of ['byway', 'obj', 'txt', 'bin']) {
    const [[name, bytes]] = Object.entries(await user.save(`.${format}`));
    expect(name).toBe(`yard.${format}`);
    expect(loadMesh(bytes, { name }).info.area).toBeCloseTo(380);
    await user.open({ [name]: bytes });
    await expect(user.fact('Mesh', 'File')).toHaveText(name);
    await user.sees('Mesh', 'Area', 380);
  }
  await user.set('Open OBJ as', 'level');
});

test('a scene is saved with all that it was given and all that was added', async ({ user }) => {
  const scene: Scene = {
    dt: 0.1,
    duration: 9,
    costs: { 3: 2 },
    agents: [
      { position: [5, 0, 5], waypoints: [[5, 0, 9]], goal: [6, 0, 16], speed: 2, forbid: [3] },
      { position: [6, 0, 3], chase: 0, enter: 1 },
    ],
    obstacles: [{ shape: 'cylinder', center: [16, 1, 4], radius: 1, height: 2, until: 9 }],
    volumes: [{ shape: 'box', center: [16, 0, 16], size: [2, 2, 2], tag: 3 }],
    links: [{ from: [8, 0, 10], to: [12, 0, 10], one_way: true }],
  };
  await user.openYard(scene);
  await user.press('Obstacle');
  await user.click(15, 10);
  const files = await user.save('Scene', 2);
  const obstacles = [scene.obstacles?.[0], expect.objectContaining({ shape: 'box', size: [2, 1.5, 2] })];
  expect(JSON.parse(String(files['yard.json']))).toEqual({ ...scene, mesh: 'yard.byway', obstacles });
  expect(loadMesh(files['yard.byway']).stamps()).toEqual([]);
  await user.open(files);
  await user.sees('Result', 'Placed', 2);
  await user.skip(90);
  await user.sees('Result', 'Placed', 1);
});

test('a scene runs exactly as the library does under Node', async ({ user }) => {
  await user.openYard({ agents: [{ position: [5, 0, 10], goal: [15, 0, 9] }] });
  await user.skip(100);
  const crowd = new Crowd(yard());
  const agent = crowd.addAgent([5, 0, 10], { holdGoal: true });
  crowd.setGoal(agent, [15, 0, 9]);
  for (let i = 0; i < 100; i++) crowd.step(0.05);
  expect(await user.positions()).toEqual([crowd.position(agent)]);
});

test('a scene without a mesh walks on a plane', async ({ user }) => {
  await user.open({
    'open.json': JSON.stringify({ agents: [{ position: [100, 0, 0], goal: [104, 9, 0] }], colour: 1 }),
  });
  await expect(user.alert).toHaveText('open.json: ignored colour');
  await user.skip(100);
  await user.sees('Crowd', 'Arrived', 1);
});

test('a world file goes under the present agents', async ({ user }) => {
  await user.openYard({ agents: [{ position: [5, 0, 5] }] });
  await user.open({ 'dear.json': '{"costs": {"0": 3}}' });
  await user.measures([5, 8], [5, 10], 2);
  await user.sees('Result', 'Cost', 6);
  expect(await user.positions()).toEqual([[5, 0, 5]]);
});

test('an address in a level is never asked for', async ({ user }) => {
  const asked: unknown[] = [];
  const elsewhere = createServer((request, response) => response.end(String(asked.push(request.url))));
  await once(elsewhere.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}`;
  try {
    const level = floorGltf(`${url}/floor.bin`).replace('textures', url);
    await user.drop({ 'far.gltf': level });
    await expect(user.alert).toContainText(`needs ${url}/floor.bin`);
    await user.open({ 'far.gltf': level, 'floor.bin': FLOOR_BUFFER });
    expect(asked).toEqual([]);
  } finally {
    elsewhere.close();
  }
});

const BAD: [Files, RegExp][] = [
  [{ 'cut.byway': yard().save().slice(0, 90) }, /^cut\.byway/],
  [{ 'words.txt': 'one two\nthree' }, /^words\.txt/],
  [{ 'empty.obj': '' }, /^empty\.obj/],
  [{ 'noise.glb': 'noise' }, /^noise\.glb/],
  [{ 'noise.fbx': 'noise' }, /^noise\.fbx/],
  [{ 'notes.doc': 'These are some notes about nothing.' }, /^notes\.doc: its extension is not that of a level \(obj, /],
  [{ 'alone.gltf': floorGltf('floor.bin') }, /needs floor\.bin/],
  [{ 'cut.json': '{"agents": [' }, /^cut\.json/],
  [{ 'other.json': '{"name": "byway"}' }, /agents is missing/],
  [{ 'lost.json': '{"mesh": "lost.txt", "agents": []}' }, /needs the mesh lost\.txt/],
  [{ 'flat.json': '{"agents": [{"position": [1, 2]}]}' }, /agents\[0\]\.position must be \[x, y, z\]/],
  [yardWith({ agents: [{ position: [5, 0, 5] }, { position: [99, 0, 99] }] }), /^scene\.json: agents\[1\]/],
];

test('a bad file gives a message, and the work stays', async ({ user }) => {
  await user.openYard({ agents: [{ position: [5, 0, 5] }] });
  await user.press('Obstacle');
  await user.click(15, 10);
  for (const [files, message] of BAD) {
    await user.drop(files);
    await expect(user.alert).toHaveText(message);
  }
  await user.sees('Result', 'Placed', 1);
  expect(await user.positions()).toEqual([[5, 0, 5]]);
});

test('names from files stay text', async ({ user }) => {
  const name = '<b id=bold>yard.byway';
  await user.page
    .locator('#picker')
    .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(yard().save()) });
  await expect(user.fact('Mesh', 'File')).toHaveText(name);
  await user.drop({ [name]: 'noise' });
  await expect(user.alert).toContainText(name);
  await user.drop({ 'scene.json': JSON.stringify({ mesh: `other ${name}`, agents: [] }) });
  await expect(user.alert).toContainText(`other ${name}`);
  await user.open({ 'scene.json': JSON.stringify({ agents: [], [name]: 1 }) });
  await expect(user.alert).toHaveText(`scene.json: ignored ${name}`);
  await expect(user.page.locator('#bold')).toHaveCount(0);
});
