import { bake, Crowd, loadMesh, memoryBytes, meshFromGrid, Query } from 'byway';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { assertFails, assertNear, EAST, hall, rectangle, ROUND_THE_PILLAR, WEST } from './support.js';

/** What a caller without types might pass. @param {unknown} value @returns {never} */
const wrong = (value) => /** @type {never} */ (value);

test('bad arguments are refused by name', () => {
  const floor = rectangle(0, 0, 9, 9);
  const query = new Query(hall());
  assertFails(() => bake(floor, wrong({ radius: 1 })), 'argument', /no option `radius`.*agentRadius/);
  assertFails(() => bake(floor, wrong({ reachableFromCount: 9 })), 'argument', /no option/);
  assertFails(() => bake(floor, { cellSize: wrong('1') }), 'argument', /cellSize/);
  assertFails(() => bake(floor, { cellSize: -1 }), 'argument', /^cellSize must be from [\d.e-]+ to [\d.e+]+, not -1$/);
  assertFails(() => bake({ ...floor, indices: [0, 1, 2, 2.5] }), 'argument', /indices/);
  assertFails(() => bake({ ...floor, faceTags: [] }), 'argument', /faceTags/);
  assertFails(() => bake({ ...floor, transform: [1] }), 'argument', /transform/);
  assertFails(() => bake(wrong({ ...floor, tags: [1, 2] })), 'argument', /no option `tags`.*faceTags/);
  assertFails(() => query.mesh.addObstacle(wrong({ kind: 'box', center: WEST })), 'argument', /size/);
  assertFails(
    () => query.mesh.addObstacle(wrong({ kind: 'box', center: WEST, size: EAST, rotation: 1 })),
    'argument',
    /rotation/,
  );
  assertFails(() => query.randomPoints(1, wrong({ traversal: {} })), 'argument', /no option `traversal`/);
  assertFails(() => meshFromGrid({ cells: [0, 0, 0], columns: 2 }), 'argument', /cells/);
  assertFails(() => query.findPath([0, 0], EAST), 'argument', /start/);
  assertFails(() => query.findPath(WEST, [NaN, 0, 0]), 'argument', /goal/);
  assertFails(() => query.findPaths([WEST, WEST], [EAST, EAST, EAST]), 'argument', /starts/);
  assertFails(() => new Query(wrong(query)), 'argument', /Mesh/);
  assertFails(() => loadMesh(query.mesh.save().subarray(0, 99)), 'data');
  assertFails(() => query.findPaths(wrong({ length: 3e8, 0: 0 }), []), 'memory');
  assertNear(query.findPath(WEST, EAST).length, ROUND_THE_PILLAR);
});

test('destroying a mesh ends what was made on it, and leaves results alone', () => {
  const mesh = hall();
  const [query, crowd] = [new Query(mesh), new Crowd(mesh)];
  const path = query.findPath(WEST, EAST);
  const points = [...path.points];
  mesh[Symbol.dispose]();
  for (const call of [() => mesh.info, () => query.findPath(WEST, EAST), () => crowd.step(1), () => new Query(mesh)]) {
    assertFails(call, 'destroyed');
  }
  for (const owner of [mesh, query, crowd]) owner.destroy();
  bake(rectangle(0, 0, 99, 99));
  assert.deepEqual([...path.points], points);
});

test('a callback cannot destroy or change what its caller is using', () => {
  const mesh = hall();
  const query = new Query(mesh);
  mesh.addVertex(EAST);
  mesh.commit();
  for (const call of [
    () => mesh.destroy(),
    () => mesh.commit(),
    () => query.destroy(),
    () => query.findPath(WEST, EAST),
  ]) {
    assertFails(() => query.findBestVertex(WEST, { visited: () => (call(), 'take') }), 'busy');
  }
  assertFails(() => mesh.buildIndex({ onProgress: () => mesh.destroy() }), 'busy');
  assertFails(() => query.findBestVertex(WEST, { visited: () => wrong('yes') }), 'argument', /visit/);
  assertNear(query.findBestVertex(WEST).length, ROUND_THE_PILLAR);
});

test('memory is used again after destroying, failing and forgetting', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const floor = rectangle(0, 0, 20, 20);
  const large = new Uint8Array(1 << 22);
  const round = async () => {
    const mesh = bake(floor);
    new Crowd(mesh, { expectedAgents: 5000 });
    mesh.destroy();
    assertFails(() => loadMesh(large), 'data');
    new Crowd(hall(), { expectedAgents: 5000 });
    await setTimeout();
    collect();
    await setTimeout(2);
  };
  for (let i = 0; i < 5; i++) await round();
  const before = memoryBytes();
  for (let i = 0; i < 25; i++) await round();
  assert.ok(memoryBytes() <= before * 1.5, `memory grew from ${before} to ${memoryBytes()}`);
});
