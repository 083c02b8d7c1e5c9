import { bake, defaultBakeSettings, loadGeometry } from 'byway';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { getNavMeshPositionsAndIndices } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import { PEER, race, report } from './harness.js';

/** The level in metres, as the triangles that both engines take. @param {string} file @param {number} unitsPerMetre */
function loadTriangles(file, unitsPerMetre) {
  const faces = loadGeometry(readFileSync(file));
  const indices = [];
  let first = 0;
  for (const size of faces.faceSizes) {
    for (let i = first + 2; i < first + size; i++)
      indices.push(faces.indices[first], faces.indices[i - 1], faces.indices[i]);
    first += size;
  }
  return { vertices: Float32Array.from(faces.vertices, (x) => x / unitsPerMetre), indices: Uint32Array.from(indices) };
}

/** Byway's defaults, in the cells in which the peer takes them. */
function peerSettings() {
  const ours = defaultBakeSettings();
  return {
    cs: ours.cellSize,
    ch: ours.cellHeight,
    walkableSlopeAngle: ours.agentMaxSlope,
    walkableHeight: Math.ceil(ours.agentHeight / ours.cellHeight),
    walkableClimb: Math.floor(ours.agentMaxClimb / ours.cellHeight),
    walkableRadius: Math.ceil(ours.agentRadius / ours.cellSize),
    maxEdgeLen: Math.floor(ours.edgeMaxLen / ours.cellSize),
    maxSimplificationError: ours.edgeMaxError,
    minRegionArea: ours.regionMinSize,
    mergeRegionArea: ours.regionMergeSize,
    maxVertsPerPoly: ours.vertsPerPoly,
    detailSampleDist: ours.detailSampleDistance,
    detailSampleMaxError: ours.detailSampleMaximumError,
  };
}

/** In plan view. @param {import('recast-navigation').NavMesh} navMesh */
function areaOf(navMesh) {
  const [points, indices] = getNavMeshPositionsAndIndices(navMesh);
  let area = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = indices.slice(i, i + 3).map((index) => index * 3);
    area +=
      Math.abs(
        (points[b] - points[a]) * (points[c + 2] - points[a + 2]) -
          (points[c] - points[a]) * (points[b + 2] - points[a + 2]),
      ) / 2;
  }
  return area;
}

/** @param {string} file @param {number} unitsPerMetre */
export function compareBaking(file, unitsPerMetre) {
  const level = loadTriangles(file, unitsPerMetre);
  const settings = peerSettings();
  const bakeWithPeer = () => {
    const result = generateSoloNavMesh(level.vertices, level.indices, settings);
    if (!result.success) throw new Error(result.error);
    return result.navMesh;
  };
  const [ourTime, peerTime] = race([() => bake(level).destroy(), () => bakeWithPeer().destroy()], 7, 4);
  const [ourArea, peerArea] = [bake(level).info.area, areaOf(bakeWithPeer())];
  const agree = Math.abs(ourArea / peerArea - 1) < 0.15;
  const workload = `Baking ${basename(file, '.obj')}`;
  report(workload, 'Byway', ourTime, agree, { area: ourArea });
  report(workload, PEER, peerTime, agree, { area: peerArea });
}
