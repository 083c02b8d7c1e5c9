// Byway: navmesh baking, exactly shortest paths, and crowds. Await `init()` first.
import type { WasmSource } from './compile.js';
import { start } from './runtime.js';

export { bake, bakeHeightMap, defaultBakeSettings, meshFromGrid, meshFromOutlines, meshFromPolygons } from './bake.js';
export type { BakeOptions, BakeSettings, Grid, HeightMap, MeshOptions } from './bake.js';
export type { WasmSource } from './compile.js';
export { Crowd, defaultAgentSettings, defaultFlockSettings } from './crowd.js';
export type { AgentOptions, Agents, CrowdEvent, CrowdOptions, FlockOptions, Profile } from './crowd.js';
export type { QueryInfo, QueryType } from './inspect.js';
export { BywayError, type ErrorCode } from './errors.js';
export { formatOf, loadGeometry, loadMesh, type LoadOptions, loadText } from './files.js';
export type {
  AgentDef as AgentSettings,
  AgentState,
  BakeAdvice,
  Crossing,
  FlockDef as FlockSettings,
  FlockState,
  Format,
  Hit,
  MeshInfo,
  MeshTile,
  PathEvent,
  PathLink,
  PathStatus,
  PathTag,
  Verdict,
  Vertex,
} from './generated/c.js';
export type { Faces, Geometry, Level, Polygons } from './geometry.js';
export { type IndexOptions, type Link, type LinkOptions, Mesh, TAG_HOLE, type VertexOptions } from './mesh.js';
export { FORBIDDEN, type Path, type PathOptions, type Paths, type Traversal } from './paths.js';
export type { OnProgress } from './progress.js';
export {
  type BestVertexOptions,
  type Candidate,
  type ProbeOptions,
  Query,
  type QueryOptions,
  type RandomOptions,
  type WalkOptions,
} from './query.js';
export { memoryBytes, version } from './runtime.js';
export type { Bytes } from './scratch.js';
export type { Shape, Stamp } from './shapes.js';
export { type Id, indexOf, NONE, type Point, type Points, type Vec3 } from './values.js';

/** Loads byway.wasm, by default from beside this file. Await it before all else, in each worker too. */
export function init(source?: WasmSource): Promise<void> {
  return start(source ?? new URL('./byway.wasm', import.meta.url), false);
}
