// A recording, and the frame of it that is shown.
import { type Batch, type DrawOptions, type Frame, type Id, loadMesh, type Mesh, Query, Replay } from 'byway';
import type { AgentReport, Body, Subject } from '../subject';

export class Playback implements Subject {
  mesh: Mesh | undefined;
  query: Query | undefined;
  meshVersion = 0;
  frameNumber = 0;
  /** It shows each new frame as it arrives. */
  staysAtEnd: boolean;
  readonly #replay = new Replay();
  #frame: Frame | undefined;
  #clock = 0;

  constructor(
    readonly name: string,
    readonly isLive = false,
  ) {
    this.staysAtEnd = isLive;
  }

  get frameCount(): number {
    return this.#replay.frameCount;
  }

  get isReady(): boolean {
    return this.#frame !== undefined;
  }

  get isDestroyed(): boolean {
    return this.#replay.isDestroyed;
  }

  get time(): number {
    return this.#frame?.time ?? 0;
  }

  /** Those of the frame that belong to no agent. */
  get queries(): AgentReport[] {
    return this.#frame?.queries ?? [];
  }

  append(bytes: Uint8Array): void {
    try {
      this.#replay.append(bytes);
    } finally {
      if (this.frameCount && !this.#frame) this.#show(this.staysAtEnd ? this.frameCount - 1 : 0);
    }
  }

  seek(number: number): void {
    this.staysAtEnd = false;
    this.#show(Math.max(0, Math.min(number, this.frameCount - 1)));
  }

  step(): void {
    this.seek(this.frameNumber + 1);
  }

  advance(seconds: number): boolean {
    const last = this.frameCount - 1;
    const clock = Math.min(this.#clock + seconds, Math.max(this.#clock, this.#replay.frameTime(last)));
    let number = this.staysAtEnd ? last : this.frameNumber;
    while (number < last && this.#replay.frameTime(number + 1) <= clock) number++;
    const hasMoved = number !== this.frameNumber;
    if (hasMoved) this.#show(number);
    this.#clock = Math.max(clock, this.time);
    return hasMoved;
  }

  #show(number: number): void {
    const frame = this.#replay.frame(number);
    const isOtherMesh = frame.meshFrame !== this.#frame?.meshFrame;
    const bytes = isOtherMesh ? this.#replay.meshBytes(number) : undefined;
    const mesh = bytes?.length ? loadMesh(bytes) : this.mesh;
    if (mesh && (isOtherMesh || frame.editsFrame !== this.#frame?.editsFrame)) {
      mesh.restoreEdits(this.#replay.editsBytes(number));
      mesh.commit();
      if (mesh !== this.mesh) {
        this.mesh?.destroy();
        [this.mesh, this.query] = [mesh, new Query(mesh)];
      }
      this.meshVersion++;
    }
    [this.#frame, this.frameNumber, this.#clock] = [frame, number, frame.time];
  }

  bodies(): Body[] {
    return this.#frame?.agents ?? [];
  }

  drawAgents(options: DrawOptions): Batch[] {
    return this.#replay.draw(this.frameNumber, options);
  }

  queryOf(agent: Id): AgentReport | undefined {
    return this.#frame?.agents.find(({ id }) => id === agent)?.query;
  }

  destroy(): void {
    this.mesh?.destroy();
    this.#replay.destroy();
  }
}
