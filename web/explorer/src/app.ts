// The explorer's state. Panels and tools change it and call `changed`; the next frame then shows it.
import type { Geometry, Id, Vec3 } from 'byway';
import { messageOf } from './errors';
import type { Playback } from './replay/playback';
import type { Subject } from './subject';
import { planeFor } from './world/ground';
import { World } from './world/world';

export interface Message {
  text: string;
  isError: boolean;
}

export class App {
  world = new World(planeFor({}), {});
  /** The faces that the world's mesh was baked from, if they are known. */
  level: Geometry[] = [];
  /** While there is one, the world waits behind it. */
  playback: Playback | undefined;
  readonly selection = new Set<Id>();
  /** Where agents were last sent. New ones head there too. */
  goal: Vec3 | undefined;
  sendsFlocks = false;
  message: Message | undefined;
  isPaused = false;
  speed = 1;
  isDirty = true;
  /** Asks for a frame. */
  wake: (() => void) | undefined;
  /** Rises when other ground is shown, for which the view is fitted afresh. */
  visit = 0;

  get subject(): Subject {
    return this.playback ?? this.world;
  }

  changed(): void {
    this.isDirty = true;
    this.wake?.();
  }

  tell(text: string | undefined, isError = false): void {
    this.message = text === undefined ? undefined : { text, isError };
    this.changed();
  }

  /** Runs what the user asked for. If it fails, the page says why and goes on. */
  attempt(action: () => unknown): void {
    const fail = (error: unknown) => this.tell(messageOf(error), true);
    try {
      const result = action();
      if (result instanceof Promise) result.then(() => this.changed(), fail);
    } catch (error) {
      fail(error);
    }
    this.changed();
  }

  setWorld(world: World, level: Geometry[], keepsView = false): void {
    this.#leave(keepsView);
    this.world.destroy();
    this.world = world;
    this.level = level;
    this.goal = undefined;
    if (world.misfits.length)
      this.tell(`${world.misfits.length} of the scene's agents and links did not fit the mesh, and were left out`);
  }

  setPlayback(playback: Playback | undefined): void {
    this.#leave(false);
    this.playback = playback;
    if (playback) this.isPaused = false;
  }

  /** Runs the scene again from time 0. */
  restart(): void {
    if (this.playback) {
      this.playback.seek(0);
      return;
    }
    const world = new World(this.world.bareGround(), this.world.toScene(), true);
    world.patrols = this.world.patrols;
    this.setWorld(world, this.level, true);
  }

  #leave(keepsView: boolean): void {
    this.playback?.destroy();
    this.playback = undefined;
    this.selection.clear();
    if (!keepsView) this.visit++;
    this.tell(undefined);
  }
}
