// A recording, and the frame of it that is shown.
import { type Batch, type DrawOptions, type Frame, type Id, loadMesh, type Mesh, Query, Replay } from 'byway/full';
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
  // The seconds for which this frame has been shown.
  #owed = 0;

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
    let number = this.staysAtEnd ? last : this.frameNumber;
    let owed = this.#owed + seconds;
    for (; number < last; number++) {
      // A game's clock may go back, as when a saved game is loaded.
      const pause = Math.max(0, this.#replay.frameTime(number + 1) - this.#replay.frameTime(number));
      if (pause > owed) break;
      owed -= pause;
    }
    const hasMoved = number !== this.frameNumber;
    if (hasMoved) this.#show(number);
    this.#owed = number < last ? owed : 0;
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
    [this.#frame, this.frameNumber, this.#owed] = [frame, number, 0];
  }

  bodies(): Body[] {
    return this.#frame?.agents ?? [];
  }

  drawAgents(options: DrawOptions): Batch[] {
    return this.#replay.draw(this.frameNumber, { ...options, ground: this.mesh });
  }

  queryOf(agent: Id): AgentReport | undefined {
    return this.#frame?.agents.find(({ id }) => id === agent)?.query;
  }

  destroy(): void {
    this.mesh?.destroy();
    this.#replay.destroy();
  }
}
