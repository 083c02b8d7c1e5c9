import { FORBIDDEN, meshFromOutlines, Query } from 'byway';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertNear, EAST, hall, rectangle, ROUND_THE_PILLAR, WEST } from './support.js';

test('paths are shortest, alone and in bulk, with the index and without', () => {
  const mesh = hall();
  mesh.buildIndex();
  const [indexed, online] = [new Query(mesh), new Query(mesh, { useIndex: false })];
  assertNear(indexed.findPath({ x: -6, y: 0, z: 1 }, [6, 0, 1]).points, [-6, 0, 1, -2, 0, 2, 2, 0, 2, 6, 0, 1]);
  const [starts, goals] = [1, 2].map((seed) => online.randomPoints(50, { seed }));
  const paths = indexed.findPaths(starts, goals);
  for (let i = 0; i < 50; i++) {
    const path = online.findPath(starts.subarray(3 * i, 3 * i + 3), goals.subarray(3 * i, 3 * i + 3));
    assert.equal(paths.statuses[i], 'complete');
    assertNear([paths.lengths[i], paths.costs[i]], [path.length, path.cost]);
    assertNear(paths.points.subarray(3 * paths.starts[i], 3 * paths.starts[i + 1]), path.points);
  }
  assertNear(online.findPaths([WEST], [EAST, [-6, 0, 3]]).lengths, [ROUND_THE_PILLAR, 3]);
  const toOne = online.findPaths([EAST, [-6, 0, 3]], [WEST], { wantSurface: true });
  const first = online.findPath(EAST, WEST, { wantSurface: true });
  assertNear(toOne.lengths, [ROUND_THE_PILLAR, 3]);
  assertNear(toOne.points.subarray(0, 3 * toOne.starts[1]), first.points);
  assertNear(toOne.surface?.points.subarray(0, 3 * toOne.surface.starts[1]) ?? [], first.surfacePoints ?? [NaN]);
  assert.notDeepEqual(online.randomPoints(2), online.randomPoints(2));
  assert.equal(online.findPathToNearest(WEST, [EAST, [-6, 0, 3]]).goal, 1);
  assert.equal(online.pathFromPolyline([[-6, 0, 3], WEST, EAST]).badSegment, 1);
  const far = online.findPath(WEST, [50, 0, 0]);
  assert.deepEqual([far.status, far.fault, far.points.length], ['off_mesh', 'goal', 0]);
  assert.equal(online.findPath(WEST, [50, 0, 0], { goal: { hookDistance: 50 } }).status, 'complete');
});

test('rules for tags change paths and probes', () => {
  const mesh = meshFromOutlines(rectangle(-10, -1, 20, 2));
  mesh.addVolume({ kind: 'box', center: [0, 0, 0], size: [2, 2, 4] }, 5);
  mesh.commit();
  const query = new Query(mesh);
  const path = query.findPath(WEST, EAST, {
    traversal: { costs: { 5: 3 } },
    wantTags: true,
    wantSurface: true,
    wantCorridor: true,
  });
  assertNear([path.cost, path.length3d], [16, 12], 0.01);
  assert.deepEqual(
    path.tags?.map(({ tag }) => tag),
    [0, 5, 0],
  );
  assert.ok(path.corridor?.length && path.surfacePoints?.length);
  assertNear(query.walkRay(WEST, EAST, { traversal: { costs: { 5: FORBIDDEN } } }).distance, 5, 0.01);
  assert.equal(query.findPath(WEST, EAST, { traversal: { barredSteps: [[0, 5]] } }).status, 'partial');
  assert.equal(query.findPath([0, 0, 0], EAST, { traversal: { barredSteps: [[0, 5]] } }).status, 'complete');
});

test('probes find points, walls and polygons', () => {
  const query = new Query(hall());
  assertNear(query.nearestPoint([11, 0, 3]).position, [10, 0, 3]);
  assert.equal(query.nearestPoint([11, 0, 3], { snapDistance: 0.5 }).status, 'off_mesh');
  assertNear(query.walkRay(WEST, EAST).normal, [-1, 0, 0]);
  assertNear(query.slide([-2.5, 0, 0], [-1.5, 0, 1]).position, [-2, 0, 1]);
  assertNear(query.nearestWall([-3, 0, 0]).distance, 1);
  const hit = query.castRay([5, 5, 0], [0, -1, 1]);
  assertNear(hit.position, [5, 0, 5]);
  assert.ok(query.polygonsInCircle([5, 0, 5], 0.1).includes(hit.polygon));
  assert.equal(query.polygonsInBox([-20, -1, -20], [20, 1, 20]).length, query.mesh.info.polygonCount);
  assert.deepEqual(query.borderLoops().starts, Uint32Array.of(0, 4, 8));
  const near = query.randomPoints(20, { near: { center: WEST, walkingDistance: 2 } });
  assert.ok(query.findPaths([WEST], near).lengths.every((length) => length <= 2.001));
});

test('paths cross links, and find the best vertex', () => {
  const mesh = hall();
  const query = new Query(mesh);
  const link = mesh.addLink([-3, 0, 0], [3, 0, 0], { cost: 1, oneWay: true, data: 2n ** 63n });
  const [near, far] = [3, 8].map((z) => mesh.addVertex([-6, 0, z], { tag: z }));
  const rope = mesh.linkVertices(near, far, { cost: 9 });
  mesh.commit();
  const path = query.findPath(WEST, EAST);
  assertNear(path.cost, 7);
  assert.deepEqual(path.links, [{ id: link, segment: 1, tag: 0, data: 2n ** 63n, isReversed: false }]);
  assertNear(query.findPath(EAST, WEST).cost, ROUND_THE_PILLAR);
  assert.equal(mesh.graph().links.find(({ id }) => id === rope)?.to.id, far);

  const best = query.findBestVertex(WEST, {
    visited: ({ vertex, path }) => {
      if (vertex.tag !== 8) return 'ignore';
      assert.equal(query.walkRay(WEST, vertex.position).status, 'none');
      return path ? 'take_and_stop' : 'show_path';
    },
  });
  assert.equal(best.vertex, far);
  assertNear(best.length, 8);
  mesh.removeLink(link);
  mesh.removeVertex(far);
  mesh.commit();
  assert.deepEqual(mesh.graph().links, []);
  assert.equal(query.findBestVertex(WEST).vertex, near);
});
