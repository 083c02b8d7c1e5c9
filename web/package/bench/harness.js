// What the comparisons share.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NavMesh, UnsignedCharArray } from 'recast-navigation';

export const PEER = 'recast-navigation';

/** @param {number[]} numbers */
export const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

/** @param {() => unknown} work */
export function secondsOf(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

/**
 * Runs the contenders in turns, so that a busy moment costs them all alike, and gives the median time of each.
 * @param {(() => unknown)[]} contenders @param {number} rounds @param {number} untimed rounds, in which V8 compiles
 */
export function race(contenders, rounds, untimed) {
  const times = Array.from({ length: untimed + rounds }, () => contenders.map(secondsOf)).slice(untimed);
  return contenders.map((_, i) => median(times.map((round) => round[i])));
}

/**
 * Prints a row for run.py.
 * @param {string} workload @param {string} engine @param {number} seconds @param {boolean} valid
 * @param {Record<string, number>} quality
 */
export function report(workload, engine, seconds, valid, quality) {
  console.log(JSON.stringify({ workload, engine, seconds, valid, quality }));
}

/** The same polygons for Detour, as the native benchmarks give them. @param {import('byway').Mesh} mesh @param {string} tileMaker */
export function toDetour(mesh, tileMaker) {
  const folder = mkdtempSync(join(tmpdir(), 'byway-'));
  try {
    writeFileSync(join(folder, 'mesh.byway'), mesh.save());
    execFileSync(tileMaker, [join(folder, 'mesh.byway'), join(folder, 'tile')]);
    const tile = new UnsignedCharArray();
    tile.copy(readFileSync(join(folder, 'tile')));
    const navMesh = new NavMesh();
    if (!navMesh.initSolo(tile)) throw new Error('Detour refused the tile');
    return navMesh;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
