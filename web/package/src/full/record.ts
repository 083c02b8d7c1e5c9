// Recordings of a mesh, its agents and its queries, frame by frame.
import { Crowd } from '../crowd.js';
import { type Batch, collect, type DrawOptions } from './draw.js';
import * as C from '../generated/c.js';
import { infoOf, type QueryInfo, textAt } from '../inspect.js';
import { Mesh } from '../mesh.js';
import { addressOf, Owner } from '../owner.js';
import { type Path, putPath } from '../paths.js';
import { c, word } from '../runtime.js';
import { type Bytes, putBytes, putText, takeArray, takePoints } from '../scratch.js';
import { attempt, create, take } from '../structs.js';
import { real, uint32 } from '../values.js';

const copyBuffer = (buffer: number) =>
  takeArray(Uint8Array, word(buffer + C.Buffer.at.bytes), word(buffer + C.Buffer.at.size));

export class Recorder extends Owner {
  /** `mesh` is null for the endless plane. */
  constructor(mesh: Mesh | null) {
    const make = (error: number) => c.bw_recorder_create(mesh === null ? 0 : addressOf(mesh, Mesh, 'mesh'), 0, error);
    super(create(make), c.bw_recorder_destroy, mesh ?? undefined);
  }

  /** Puts a query into the next frame. Those of agents are there anyway. */
  addPath(path: Path, description = ''): void {
    attempt((error) => c.bw_recorder_add_path(this.live(), putPath(path), putText(description, 'description'), error));
  }

  /** Ends a frame at `time`, in seconds, and returns the bytes to append to the recording. */
  endFrame(time: number, crowd?: Crowd): Uint8Array {
    const agents = crowd ? addressOf(crowd, Crowd, 'crowd') : 0;
    return copyBuffer(create((error) => c.bw_recorder_end_frame(this.live(), real(time, 'time'), agents, error)));
  }
}

export interface RecordedQuery extends QueryInfo {
  /** X, Y and Z of its path; for an agent, of the way that remained. */
  points: Float64Array;
}

export interface RecordedAgent extends C.RecordedAgent {
  query: RecordedQuery | undefined;
}

/** `meshFrame` and `editsFrame` change only where `Replay.meshBytes` and `Replay.editsBytes` do. */
export interface Frame extends Pick<C.Frame, 'time' | 'meshFrame' | 'editsFrame'> {
  agents: RecordedAgent[];
  /** Besides those of the agents. */
  queries: RecordedQuery[];
}

function takeQuery(query: number): RecordedQuery {
  const { at } = C.RecordedQuery;
  const info = infoOf(
    take(C.RecordedQuery, query),
    query + at.bounds,
    textAt(query + at.status),
    textAt(query + at.description),
  );
  return { ...info, points: takePoints(word(query + at.points), word(query + at.pointCount)) };
}

function takeAgent(agent: number): RecordedAgent {
  const query = word(agent + C.RecordedAgent.at.query);
  return { ...take(C.RecordedAgent, agent), query: query ? takeQuery(query) : undefined };
}

/** Keeps a whole recording in memory, and gives any frame of it. */
export class Replay extends Owner {
  constructor() {
    super(
      create((error) => c.bw_replay_create(0, error)),
      c.bw_replay_destroy,
    );
  }

  /** Adds the next bytes, which may be split anywhere. A damaged frame is refused, but those before it stay. */
  append(bytes: Bytes): void {
    attempt((error) => {
      const { at, size } = putBytes(bytes, 'bytes');
      return c.bw_replay_append(this.live(), at, size, error);
    });
  }

  /** Of those that have arrived whole. */
  get frameCount(): number {
    return c.bw_replay_frame_count(this.live());
  }

  /** NaN for a frame that has not arrived. */
  frameTime(frame: number): number {
    return c.bw_replay_frame_time(this.live(), uint32(frame, 'frame'));
  }

  frame(frame: number): Frame {
    const { at } = C.Frame;
    const address = this.#open(frame);
    const { time, meshFrame, editsFrame } = take(C.Frame, address);
    const list = (items: number, count: number) => [
      ...takeArray(Uint32Array, word(address + items), word(address + count)),
    ];
    const agents = list(at.agents, at.agentCount).map(takeAgent);
    return { time, meshFrame, editsFrame, agents, queries: list(at.queries, at.queryCount).map(takeQuery) };
  }

  /** For `loadMesh`. Empty on the endless plane. */
  meshBytes(frame: number): Uint8Array {
    return copyBuffer(this.#open(frame) + C.Frame.at.mesh);
  }

  /** For `restoreEdits` on that mesh. */
  editsBytes(frame: number): Uint8Array {
    return copyBuffer(this.#open(frame) + C.Frame.at.edits);
  }

  /** The agents and the queries; draw the mesh by itself. */
  draw(frame: number, options?: DrawOptions): Batch[] {
    return collect(options, (drawer, error) => c.bw_draw_frame(this.#open(frame), drawer, error));
  }

  #open(frame: number): number {
    return create((error) => c.bw_replay_get_frame(this.live(), uint32(frame, 'frame'), error));
  }
}
