import { loadMesh, Query } from 'byway';
import { readFileSync } from 'node:fs';
import { NavMeshQuery } from 'recast-navigation';
import { PEER, race, report, toDetour } from './harness.js';

/** @typedef {{ x: number, y: number, z: number }} Point */

/** @param {string} file */
function loadScenario(file) {
  const lines = readFileSync(file, 'utf8').trim().split('\n').slice(1);
  return lines.map((line) => {
    const [startX, startZ, goalX, goalZ, length] = line.trim().split(/\s+/).slice(-5).map(Number);
    return { start: { x: startX, y: 0, z: startZ }, goal: { x: goalX, y: 0, z: goalZ }, length };
  });
}

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.z - b.z);

/** @param {Float64Array} numbers @returns {Point[]} */
const asPoints = (numbers) =>
  Array.from({ length: numbers.length / 3 }, (_, i) => ({ x: numbers[i * 3], y: 0, z: numbers[i * 3 + 2] }));

/** Measures each path by its points, against the known shortest length. @param {ReturnType<typeof loadScenario>} trips @param {Point[][]} paths */
function judge(trips, paths) {
  let [arrive, tooLong, tooShort] = [0, 0, 0];
  trips.forEach(({ goal, length }, i) => {
    const path = paths[i];
    if (!path.length || distance(path[path.length - 1], goal) > 0.01) return;
    const found = path.slice(1).reduce((sum, point, k) => sum + distance(point, path[k]), 0);
    arrive++;
    tooLong += +(found > length * 1.0001 + 0.001);
    tooShort += +(found < length * 0.9999 - 0.001);
  });
  const [arriveShare, tooLongShare] = [arrive, tooLong].map((count) => (100 * count) / trips.length);
  return {
    isWalkable: arrive === trips.length && !tooShort,
    isExact: !tooLong,
    quality: { '% arriving': arriveShare, '% too long': tooLongShare },
  };
}

/** @param {string} name @param {string} file @param {string} tileMaker */
export function comparePaths(name, file, tileMaker) {
  const trips = loadScenario(`${file}.scen`);
  const mesh = loadMesh(readFileSync(file), { name: file });
  const peer = new NavMeshQuery(toDetour(mesh, tileMaker), { maxNodes: mesh.info.polygonCount });
  const limits = { maxPathPolys: 1024, maxStraightPathPoints: 256, halfExtents: { x: 0.1, y: 1, z: 0.1 } };
  mesh.buildIndex();
  const [indexed, online] = [new Query(mesh), new Query(mesh, { useIndex: false })];
  const [ourTime, onlineTime, peerTime] = race(
    [
      () => trips.forEach(({ start, goal }) => indexed.findPath(start, goal)),
      () => trips.forEach(({ start, goal }) => online.findPath(start, goal)),
      () => trips.forEach(({ start, goal }) => peer.computePath(start, goal, limits)),
    ],
    5,
    2,
  ).map((seconds) => seconds / trips.length);

  const workload = `A path on ${name}`;
  /** @param {string} engine @param {Query} query @param {number} seconds */
  const reportOurs = (engine, query, seconds) => {
    const verdict = judge(
      trips,
      trips.map(({ start, goal }) => asPoints(query.findPath(start, goal).points)),
    );
    report(workload, engine, seconds, verdict.isWalkable && verdict.isExact, verdict.quality);
  };
  reportOurs('Byway, indexed', indexed, ourTime);
  reportOurs('Byway', online, onlineTime);
  const verdict = judge(
    trips,
    trips.map(({ start, goal }) => peer.computePath(start, goal, limits).path),
  );
  report(workload, PEER, peerTime, verdict.isWalkable, verdict.quality);
}
