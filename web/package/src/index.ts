// Byway: navmesh baking, exactly shortest paths, and crowds. Await `init()` first.
export { bake, bakeHeightMap, defaultBakeSettings, meshFromGrid, meshFromOutlines, meshFromPolygons } from './bake.js';
export type { BakeOptions, BakeSettings, Grid, HeightMap, MeshOptions } from './bake.js';
export { Crowd, defaultAgentSettings, defaultFlockSettings } from './crowd.js';
export type { AgentOptions, Agents, CrowdEvent, CrowdOptions, FlockOptions, Profile } from './crowd.js';
export { type Batch, drawCrowd, drawCrowdGraph, drawMesh, type DrawOptions, drawPath } from './draw.js';
export type { QueryInfo, QueryType } from './inspect.js';
export { type Frame, type RecordedAgent, type RecordedQuery, Recorder, Replay } from './record.js';
export { BywayError, type ErrorCode } from './errors.js';
export { formatOf, loadGeometry, loadMesh, type LoadOptions, loadText } from './files.js';
export type {
  AgentDef as AgentSettings,
  AgentState,
  BakeAdvice,
  Crossing,
  DrawLayer,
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
export { type Diagram, Mang, type MangOptions, type Mover, type Site } from './mang.js';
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
} from './query.js';
export { init, memoryBytes, version, type WasmSource } from './runtime.js';
export type { Bytes } from './scratch.js';
export type { Shape, Stamp } from './shapes.js';
export { type Id, indexOf, NONE, type Point, type Points, type Vec3 } from './values.js';
