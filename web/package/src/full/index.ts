// All of 'byway', with planning among agents, debug drawing and recordings, on a larger module.
import type { WasmSource } from '../compile.js';
import { start } from '../runtime.js';

export * from '../index.js';
export { type Batch, drawCrowd, drawCrowdGraph, drawMesh, type DrawOptions, drawPath } from './draw.js';
export type { DrawLayer } from '../generated/c.js';
export { type Diagram, Mang, type MangOptions, type Mover, type Site } from './mang.js';
export { type Frame, type RecordedAgent, type RecordedQuery, Recorder, Replay } from './record.js';

/** Loads byway-full.wasm, which then serves what is imported from 'byway' too. Call it before the `init` of that. */
export function init(source?: WasmSource): Promise<void> {
  return start(source ?? new URL('../byway-full.wasm', import.meta.url), true);
}
