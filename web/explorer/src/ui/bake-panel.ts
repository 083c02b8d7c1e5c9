// Bakes the level that was last opened. The world goes on meanwhile, and stays if the bake fails or is cancelled.
import type { Geometry } from 'byway';
import type { App } from '../app';
import { bakeInWorker } from '../bake/baker';
import { blame } from '../errors';
import { type LevelFile, placeLevel } from '../files/level';
import type { Scene } from '../scene/scene';
import { stemOf } from '../world/ground';
import { World } from '../world/world';
import { bakeForm } from './bake-form';
import { button, byId, make, row, section } from './dom';
import { fixed } from './facts';

export class BakePanel {
  readonly element: HTMLDetailsElement;
  readonly #form = bakeForm();
  readonly #status = make('p', { id: 'baked' });
  readonly #progress = make('progress', { ariaLabel: 'Baking' });
  readonly #revert = button('Back', () => this.#choose(this.#made?.files ?? this.#files));
  #files: LevelFile[] = [];
  // The last bake that worked. While the app still shows that, baking again keeps the scene.
  #made: { files: LevelFile[]; level: Geometry[]; placing: string } | undefined;
  #running: AbortController | undefined;

  constructor(private readonly app: App) {
    const again = button('Bake', () => app.attempt(() => this.#bake()));
    again.className = 'primary';
    this.element = section('Bake settings', false, row(again, this.#status), row(this.#revert), ...this.#form.elements);
    byId('busy').append(
      'Baking',
      this.#progress,
      button('Cancel', () => this.#running?.abort()),
    );
  }

  open(files: LevelFile[], scene?: Scene): Promise<World | undefined> {
    this.#choose(files);
    return this.#bake(scene);
  }

  /** A level that has failed stays chosen, to be tried with other settings, but there is a way back. */
  #choose(files: LevelFile[]): void {
    const before = this.#made?.files ?? files;
    this.#files = files;
    this.#status.textContent = files[0].name;
    [this.#revert.hidden, this.#revert.textContent] = [before === files, `Back to ${before[0].name}`];
  }

  async #bake(scene: Scene = {}): Promise<World | undefined> {
    const { app } = this;
    const { visit } = app;
    const files = this.#files;
    const { name } = files[0];
    this.#running?.abort();
    const running = (this.#running = new AbortController());
    [byId('busy').hidden, this.#progress.value, this.#status.textContent] = [false, 0, name];
    try {
      const placing = this.#form.placing();
      const level = placeLevel(files, placing);
      const baked = await bakeInWorker(
        { level, ...this.#form.order() },
        (fraction) => (this.#progress.value = fraction),
        running.signal,
      );
      if (!baked && running === this.#running) app.tell('The bake was cancelled');
      // What the user has opened meanwhile stays.
      if (!baked || visit !== app.visit) return undefined;
      const where = [placing.up, placing.scale].join();
      const isAgain = this.#made?.files === files && this.#made.level === app.level && this.#made.placing === where;
      const world = new World(
        { name: `${stemOf(name)}.byway`, bytes: baked.bytes },
        isAgain ? app.world.toScene() : scene,
        true,
      );
      world.patrols = isAgain && app.world.patrols;
      app.setWorld(world, level, isAgain && !app.playback);
      this.#made = { files, level, placing: where };
      this.#choose(files);
      this.#status.textContent = `${name}: ${fixed(baked.milliseconds, 0)} ms`;
      if (baked.advice) app.tell(`${name}: ${baked.advice}`);
      return world;
    } catch (error) {
      this.element.open = true;
      throw blame(name, error);
    } finally {
      if (running === this.#running) byId('busy').hidden = true;
    }
  }
}
