import * as byway from 'byway';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails, assertNear, EAST, hall, rectangle, ROUND_THE_PILLAR, WEST } from './support.js';

const { bake, loadMesh, Query } = byway;

test('every bake setting reaches the library', () => {
  const defaults = Object.entries(byway.defaultBakeSettings());
  assert.equal(defaults.length, 13);
  const settings = Object.fromEntries(
    defaults.map(([name, value]) => [name, name === 'vertsPerPoly' ? 4 : value * 0.75]),
  );
  const { grid, ...kept } = bake(rectangle(0, 0, 20, 20), settings).bakeSettings();
  assert.deepEqual(kept, { ...settings, regionMergeSize: 20 }); // which has no effect, and is not kept
  assert.equal(grid.columns, 1);
});

test('a level may have parts, floats, tags and a transform', () => {
  const part = rectangle(0, 0, 10, 10);
  const moved = {
    ...part,
    vertices: Float32Array.from(part.vertices),
    transform: [1, 0, 0, 30, 0, 1, 0, 5, 0, 0, 1, 0],
  };
  const level = [
    { ...part, tag: 3 },
    { ...moved, faceTags: [4] },
  ];
  const mesh = bake(level);
  assert.deepEqual(new Set(mesh.polygons().tags), new Set([3, 4]));
  assertNear(new Query(mesh).groundPoint([35, 4, 5]).position, [35, 5, 5]);
  assert.equal(bake(level, { reachableFrom: [[5, 0, 5]] }).info.islandCount, 1);
  assert.equal(mesh.advice, undefined);
  assert.equal(bake({ ...part, indices: [3, 2, 1, 0] }).advice?.hint, 'faces_down');
});

test('progress rises to 1, and cancels by false or by an exception', () => {
  const level = rectangle(0, 0, 200, 200);
  /** @type {number[]} */
  const seen = [];
  bake(level, { onProgress: (fraction) => seen.push(fraction) });
  assert.ok(seen.length > 2);
  assert.deepEqual(
    seen,
    [...seen].sort((a, b) => a - b),
  );
  assert.equal(seen.at(-1), 1);
  assertFails(() => bake(level, { onProgress: (fraction) => fraction < 0.5 }), 'cancelled');
  assert.throws(() => bake(level, { onProgress: () => assert.fail('mine') }), /mine/);
  const mesh = hall();
  assertFails(() => mesh.buildIndex({ onProgress: () => false }), 'cancelled');
  assert.equal(mesh.info.indexBytes, 0);
});

test('terrains, grids and polygons make meshes', () => {
  const terrain = byway.bakeHeightMap({ heights: [0, 2, 4, 0, 2, 4], columns: 3, spacing: 10, origin: [0, 1, 0] });
  assertNear(new Query(terrain).groundPoint([15, 4, 5]).position, [15, 4, 5], 0.05);
  assertNear(byway.meshFromGrid({ cells: [0, 0, 0, 1, 0, 0], columns: 3, cellSize: 2 }).info.area, 20);
  const pair = [rectangle(0, 0, 1, 1), rectangle(1, 0, 1, 1)];
  assert.equal(byway.meshFromPolygons(pair).info.islandCount, 1);
  assert.equal(byway.meshFromPolygons(pair, { walls: Array(8).fill(1) }).info.islandCount, 2);
});

test('every format is written and read', () => {
  const mesh = hall();
  mesh.buildIndex();
  for (const format of /** @type {const} */ (['byway', 'obj', 'txt', 'bin'])) {
    assert.equal(byway.formatOf(`a.${format}`), format);
    const copy = loadMesh(mesh.save(format), { name: `hall.${format}` });
    assertNear(new Query(copy).findPath(WEST, EAST).length, ROUND_THE_PILLAR);
    assert.equal(copy.info.indexBytes > 0, format === 'byway');
  }
  assertNear(loadMesh('type octile\nheight 2\nwidth 2\nmap\n..\n.@\n', { format: 'map' }).info.area, 3);
  assertNear(loadMesh('P2 2 1 255 255 0\n', { format: 'pgm' }).info.area, 1);
  const triangle = 'mesh\n2\n3 1\n0 0 2 0 -1\n2 0 2 0 -1\n0 2 2 0 -1\n3 0 1 2 -1 -1 -1\n';
  assertNear(loadMesh(triangle, { format: 'mesh' }).info.area, 2);
  const faces = byway.loadGeometry('v 0 0 0\nv 0 0 1\nv 1 0 0\nusemtl grün\nf 1 2 3\n', { tags: { grün: 7 } });
  assert.deepEqual(faces.faceTags, Uint32Array.of(7));
  assert.throws(() => byway.loadGeometry('v 0 0 0\nf 1 2 3\n', { name: 'x.obj' }), {
    code: 'data',
    line: 2,
    message: /x\.obj/,
  });
});

test('obstacles and volumes take effect at the commit, and are saved', () => {
  const mesh = hall();
  const query = new Query(mesh);
  const wall = mesh.addObstacle({ kind: 'box', center: [0, 1, 0], size: [1, 2, 30] });
  const outline = Float64Array.of(0, 0, 0, 2, 0, 0, 0, 0, 2);
  const volume = mesh.addVolume({ kind: 'prism', center: [5, 0, 5], outline, height: 2 }, 9, -1);
  assert.ok(query.isConnected(WEST, EAST));
  mesh.commit();
  assert.equal(query.findPath(WEST, EAST).status, 'partial');
  assert.equal(query.nearestPoint([5.5, 0, 5.5]).tag, 9);
  assert.ok(mesh.ground().tags.includes(9));
  const stamps = mesh.stamps();
  assert.deepEqual(
    stamps.map((stamp) => [stamp.obstacle, stamp.volume, stamp.priority]),
    [
      [wall, 0, 0],
      [0, volume, -1],
    ],
  );
  assert.deepEqual(stamps[1].shape, { kind: 'prism', center: [5, 0, 5], angle: 0, outline, height: 2 });

  const saved = mesh.saveEdits();
  mesh.moveObstacle(wall, [40, 1, 0], 0);
  mesh.setVolumeTag(volume, byway.TAG_HOLE);
  mesh.commit();
  assert.ok(query.isConnected(WEST, EAST));
  assertNear(query.nearestPoint([5.5, 0, 5.4]).distance, 0.4, 0.01);
  mesh.removeObstacle(wall);
  mesh.removeVolume(volume);
  mesh.commit();
  assertFails(() => mesh.removeObstacle(wall), 'stale_id');
  mesh.restoreEdits(saved);
  mesh.commit();
  assert.deepEqual(mesh.stamps(), stamps);
});

test('baking again follows a change of the level', () => {
  const floor = rectangle(0, 0, 60, 20);
  const mesh = bake(floor);
  assert.equal(mesh.tiles().length, 2);
  mesh.rebake([floor, rectangle(5, 5, 8, 8, 4)], [5, 4, 5], [13, 4, 13]);
  mesh.commit();
  assert.equal(mesh.info.islandCount, 2);
  assert.ok(mesh.surface().vertices.includes(4));
});

test('shapes change in place, and staged edits can be dropped', () => {
  const mesh = hall();
  /** @param {number} radius @returns {byway.Shape} */
  const post = (radius) => ({ kind: 'cylinder', center: [6, 0, 6], radius, height: 2 });
  const [obstacle, volume] = [mesh.addObstacle(post(1)), mesh.addVolume(post(1), 1)];
  mesh.setObstacleShape(obstacle, post(2));
  mesh.setVolumeShape(volume, post(3));
  mesh.commit();
  mesh.removeObstacle(obstacle);
  mesh.discard();
  mesh.commit();
  assert.deepEqual(
    mesh.stamps().map(({ shape }) => shape),
    [2, 3].map((radius) => ({ ...post(radius), angle: 0 })),
  );
});

test('loading can be cancelled', () => {
  assertFails(() => loadMesh(hall().save('obj'), { format: 'obj', onProgress: () => false }), 'cancelled');
});

test('numbers in messages are written as C writes them', () => {
  const texts = ['-0.0001', '-1.5e-05', '-100000', '-1e+06', '-1.23457e+300', '-4.94066e-324', '-inf', 'nan'];
  const values = [-1e-4, -1.5e-5, -1e5, -999999.7, -1.2345678e300, -Number.MIN_VALUE, -Infinity, NaN];
  // Exact halves go to the even digit.
  texts.push('-100000', '-100002');
  values.push(-100000.5, -100001.5);
  values.forEach((cellSize, i) => {
    const check = (/** @type {Error} */ error) => error.message.endsWith(`not ${texts[i]}`);
    assert.throws(() => bake(rectangle(0, 0, 9, 9), { cellSize }), check);
  });
});
