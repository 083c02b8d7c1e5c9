// The graph on which agents plan round each other: the crowd's own, or else one that is built for the agents on show.
import { type Batch, type DrawOptions, type Id, Mang, type Mesh, type Vec3 } from 'byway/full';
import type { Body, Subject } from '../subject';
import type { Look } from './look';

const LAYERS = ['red', 'black'] as const;

export class Voronoi {
  /** Where what was last drawn came from; nowhere if neither layer is shown. */
  source: 'crowd' | 'built' | undefined;
  #built: { mang: Mang; radius: number } | undefined;
  #drawn: { subject: Subject; key: string; batches: Batch[] } | undefined;

  /** The black graph is that of the selected agents, or else of all. */
  draw(subject: Subject, bodies: Body[], selection: Set<Id>, look: Look, origin: Vec3): Batch[] {
    const layers = LAYERS.filter((layer) => look.layers.has(layer));
    if (!subject.mesh || !layers.length) {
      this.source = this.#drawn = undefined;
      return [];
    }
    const chosen = bodies.filter(({ id }) => !selection.size || selection.has(id));
    const wanted = layers.includes('black') ? chosen : chosen.slice(0, 1);
    // On a large mesh this is the dearest layer, and moving the camera does not change it.
    const state = [subject.time, subject.meshVersion, subject.plansAmongAgents, look.radius, layers, origin];
    const key = JSON.stringify([state, wanted.map(({ id }) => id), bodies.map(({ position }) => position)]);
    if (this.#drawn?.subject === subject && this.#drawn.key === key) return this.#drawn.batches;
    const options = { layers, origin };
    const own = subject.drawOwnGraph?.(
      wanted.map(({ id }) => id),
      options,
    );
    const batches = own ?? this.#build(subject.mesh, look.radius, bodies, new Set(wanted), options);
    [this.source, this.#drawn] = [own ? 'crowd' : 'built', { subject, key, batches }];
    return batches;
  }

  #build(mesh: Mesh, radius: number, bodies: Body[], wanted: Set<Body>, options: DrawOptions): Batch[] {
    if (this.#built?.mang.mesh !== mesh || this.#built.radius !== radius) {
      this.#built?.mang.destroy();
      this.#built = undefined;
      this.#built = { mang: new Mang(mesh, { radius }), radius };
    }
    const { mang } = this.#built;
    mang.update(bodies.map(({ position, radius }) => ({ position, radius })));
    return mang.draw(
      bodies.flatMap((body, site) => (wanted.has(body) ? site : [])),
      options,
    );
  }
}
