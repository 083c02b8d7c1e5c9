import { Crowd, FORBIDDEN, indexOf, Query } from 'byway';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFails, assertNear, EAST, hall, settle, throng, WEST } from './support.js';

test('an agent takes orders, and its events come back', () => {
  const crowd = new Crowd(hall());
  const agent = crowd.addAgent(WEST, { radius: 0.2 });
  crowd.configure(agent, { speed: 3 });
  assertNear([crowd.settings(agent).radius, crowd.settings(agent).speed], [0.2, 3]);
  crowd.setGoal(agent, EAST);
  crowd.step(0.05);
  assertNear(crowd.path(agent).slice(-3), EAST);
  assert.equal(crowd.inspect(agent)?.type, 'path');
  crowd.stop(agent);
  assert.equal(crowd.state(agent), 'stopped');
  crowd.resume(agent);
  assert.deepEqual(
    settle(crowd).map((event) => [event.kind, event.agent]),
    [['arrived', agent]],
  );
  assertNear(crowd.position(agent), EAST, 0.2);
  crowd.setWaypoints(agent, [
    [6, 0, 6],
    [0, 0, 6],
  ]);
  settle(crowd);
  crowd.setNearestGoal(agent, [
    [0, 0, -6],
    [-3, 0, 6],
  ]);
  settle(crowd);
  assertNear(crowd.position(agent), [-3, 0, 6], 0.2);
  crowd.removeAgent(agent);
  const next = crowd.addAgent(WEST);
  assert.equal(indexOf(next), indexOf(agent));
  assertFails(() => crowd.position(agent), 'stale_id');
  assertFails(() => crowd.addAgents([WEST, [99, 0, 0]]), 'off_mesh');
  assert.equal(crowd.agentCount, 1);
});

test('bulk reads agree with single ones', () => {
  const { crowd, ids } = throng();
  const agents = crowd.agents();
  assert.deepEqual(agents.ids, ids);
  assert.deepEqual(
    agents.states,
    Array.from(ids, (id) => crowd.state(id)),
  );
  assert.deepEqual(
    [...agents.positions],
    [...ids].flatMap((id) => crowd.position(id)),
  );
  assert.deepEqual(
    [...agents.velocities],
    [...ids].flatMap((id) => crowd.velocity(id)),
  );
  assert.deepEqual(
    [...agents.facings],
    [...ids].flatMap((id) => crowd.facing(id)),
  );
  const floats = new Float32Array(180);
  assert.equal(crowd.read('positions', floats), 60);
  assert.deepEqual(floats, Float32Array.from(agents.positions));
  assertFails(() => crowd.read('positions', new Float32Array(3)), 'argument');
});

test('a restored crowd goes on as the saved one', () => {
  const { crowd } = throng();
  const copy = new Crowd(hall());
  assert.notEqual(copy.hash(), crowd.hash());
  copy.restore(crowd.save());
  for (const each of [crowd, copy]) each.step(1);
  assert.equal(copy.hash(), crowd.hash());
});

test('a flock gathers at its goal', () => {
  const crowd = new Crowd(hall());
  const flock = crowd.addFlock({ spacing: 1.5 });
  const ids = crowd.addAgents([-1, 0, 1].map((z) => [-6, 0, z]));
  for (const id of ids) crowd.joinFlock(flock, id);
  crowd.setFlockGoal(flock, EAST);
  crowd.step(0.1);
  assert.deepEqual(
    [crowd.flockOf(ids[0]), crowd.flockState(ids[0]), crowd.hasFlockStopped(flock)],
    [flock, 'moving', false],
  );
  assert.deepEqual(new Set(crowd.radar(ids[1])), new Set([ids[0], ids[2]]));
  assert.ok([...settle(crowd), ...crowd.step(1)].some(({ kind }) => kind === 'flock_stopped'));
  for (const id of ids) assertNear(crowd.position(id), EAST, 1.5);
  crowd.removeFlock(flock);
  assert.equal(crowd.flockOf(ids[0]), 0);
});

test('an agent follows a path over a link that the host crosses', () => {
  const mesh = hall();
  const link = mesh.addLink([-3, 0, 0], [3, 0, 0]);
  mesh.commit();
  const crowd = new Crowd(mesh);
  const agent = crowd.addAgent(WEST, { hostCrosses: true });
  crowd.followPath(agent, new Query(mesh).findPath(WEST, EAST));
  assert.equal(crowd.crossing(agent), undefined);
  assert.deepEqual(
    crowd.step(5).map((event) => [event.kind, event.link]),
    [['link_begun', link]],
  );
  assertNear(crowd.crossing(agent)?.to ?? [], [3, 0, 0]);
  crowd.finishLink(agent);
  assert.deepEqual(
    settle(crowd).map(({ kind }) => kind),
    ['link_ended', 'arrived'],
  );
});

test('profiles keep their rules, and can be replaced', () => {
  const mesh = hall();
  mesh.addVolume({ kind: 'box', center: [0, 0, 0], size: [2, 2, 30] }, 1);
  mesh.commit();
  const crowd = new Crowd(mesh);
  const profile = crowd.addProfile({ traversal: { costs: { 1: FORBIDDEN } } });
  const agent = crowd.addAgent(WEST, { profile });
  crowd.setGoal(agent, EAST);
  settle(crowd);
  assert.equal(crowd.state(agent), 'blocked');
  crowd.setProfile(profile, { wantEvents: true });
  assert.ok(settle(crowd).some(({ passed, tag }) => passed === 'tag' && tag === 1));
  assert.equal(crowd.state(agent), 'arrived');
});

test('on the endless plane an outline stops a steered agent', () => {
  const crowd = new Crowd(null);
  crowd.addOutline([2, 0, -50, 2, 0, 50]);
  const agent = crowd.addAgent([9, 0, 9]);
  crowd.teleport(agent, [0, 0, 0]);
  crowd.setPreferredVelocity(agent, [1, 0, 0]);
  crowd.step(5);
  assertNear(crowd.position(agent)[0], 1.7, 0.05);
});
