import { Crowd, init, meshFromOutlines, Query } from 'byway';
import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';

await init();

/** @param {string} path from the root of the repository */
export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

/** @param {number} x @param {number} z @param {number} width @param {number} depth */
export const rectangle = (x, z, width, depth, y = 0) => ({
  vertices: [x, y, z, x, y, z + depth, x + width, y, z + depth, x + width, y, z],
  indices: [0, 1, 2, 3],
  faceSizes: [4],
});

/** From -10 to 10, with a pillar from -2 to 2. */
export const hall = () => meshFromOutlines([rectangle(-10, -10, 20, 20), rectangle(-2, -2, 4, 4)]);

export const [WEST, EAST] = [
  [-6, 0, 0],
  [6, 0, 0],
];
export const ROUND_THE_PILLAR = 4 + 2 * Math.hypot(4, 2);

/** @param {number | ArrayLike<number>} actual @param {number | ArrayLike<number>} expected */
export function assertNear(actual, expected, tolerance = 1e-4) {
  const [got, wanted] = [actual, expected].map((value) => (typeof value === 'number' ? [value] : Array.from(value)));
  const isNear = got.length === wanted.length && got.every((value, i) => Math.abs(value - wanted[i]) <= tolerance);
  assert.ok(isNear, `${got} is not ${wanted}`);
}

/** @param {() => unknown} call @param {import('byway').ErrorCode} code */
export function assertFails(call, code, message = /./) {
  assert.throws(call, { name: 'BywayError', code, message });
}

/** Steps until all are at rest, and gives the events. @param {import('byway').Crowd} crowd */
export function settle(crowd) {
  const events = [];
  do events.push(...crowd.step(0.05));
  while (crowd.activeCount > 0 && crowd.time < 120);
  assert.equal(crowd.activeCount, 0);
  return events;
}

/** @param {import('byway').CrowdOptions} [options] */
export function throng(options) {
  const mesh = hall();
  const query = new Query(mesh);
  const crowd = new Crowd(mesh, options);
  const ids = crowd.addAgents(query.randomPoints(60, { seed: 1 }));
  crowd.setGoals(ids, query.randomPoints(60, { seed: 2 }));
  for (let i = 0; i < 40; i++) crowd.step(0.05);
  return { crowd, ids, query };
}
