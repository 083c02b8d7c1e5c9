import { drawCrowd, drawCrowdGraph, drawMesh, drawPath, init, loadMesh, Mang, Recorder, Replay } from 'byway/full';
import assert from 'node:assert/strict';
import { test } from 'node:test';

await init();
// It imports from 'byway', which the full module now serves.
const { assertFails, assertNear, EAST, hall, throng, WEST } = await import('./support.js');

test('a mover goes round sites that close the shorter way', () => {
  const mang = new Mang(hall());
  const [start, goal] = [
    [-6, 0, 1],
    [6, 0, 1],
  ];
  assert.ok(mang.findPath(start, goal).points[5] > 0);
  mang.update([3, 5, 7, 9].map((z) => ({ position: [0, 0, z], radius: 0.9 })));
  assert.ok(mang.findPath(start, goal, { radius: 0.3 }).points[5] < 0);
  const red = mang.red();
  assert.equal(red.sites.filter(({ kind }) => kind === 'given').length, 4);
  assert.ok(
    red.edges.some(
      ({ sites, width }) => sites.every((i) => red.sites[i].kind === 'given') && Math.abs(width - 0.2) < 0.01,
    ),
  );
  assert.ok(mang.black(1).edges.length > 0);
  assertNear(mang.green(start, goal).vertices[0].position, start);
  assert.deepEqual(
    mang.draw([1]).map(({ layer }) => layer),
    ['red', 'black'],
  );
  mang.destroy();
  assertFails(() => mang.red(), 'destroyed');
});

test('drawing gives the layers that are asked for', () => {
  const { crowd, ids, query } = throng();
  const [walls] = drawMesh(query.mesh, { layers: ['walls'], origin: [100, 0, 0] });
  assert.deepEqual([walls.layer, walls.kind, walls.colors.length / 4], ['walls', 'lines', walls.positions.length / 3]);
  assertNear([Math.min(...walls.positions), Math.max(...walls.positions)], [-110, 10]);
  assert.ok(drawCrowd(crowd).some(({ layer }) => layer === 'agents'));
  assertNear(drawPath(query.findPath(WEST, [-6, 0, 3]))[0].positions, [...WEST, -6, 0, 3]);
  crowd.setProfile(0, { amongAgents: true });
  crowd.step(1);
  assert.deepEqual(
    drawCrowdGraph(crowd, query, [ids[0]]).map(({ layer }) => layer),
    ['red', 'black'],
  );
});

test('a recording plays back, however it is split', () => {
  const { crowd, ids, query } = throng();
  const recorder = new Recorder(query.mesh);
  const first = recorder.endFrame(1, crowd);
  recorder.addPath(query.findPath(WEST, EAST), 'mine');
  const second = recorder.endFrame(2, crowd);
  const replay = new Replay();
  replay.append(first);
  replay.append(second.subarray(0, 9));
  assert.equal(replay.frameCount, 1);
  replay.append(second.subarray(9));
  const { time, agents, queries } = replay.frame(1);
  assert.deepEqual([time, replay.frameTime(0), queries[0].description, agents[7].id], [2, 1, 'mine', ids[7]]);
  assertNear(agents[7].position, crowd.position(ids[7]));
  const mesh = loadMesh(replay.meshBytes(1));
  mesh.restoreEdits(replay.editsBytes(1));
  assertNear(mesh.info.area, query.mesh.info.area);
  assert.ok(replay.draw(1).length > 0);
});
