// The graph on which agents plan round each other, built for whichever agents are shown.
import { type Batch, type Id, Mang, type Mesh, type Vec3 } from 'byway';
import type { Body } from '../subject';
import type { Look } from './look';

export class Voronoi {
  #mang: Mang | undefined;

  /** The black graph is that of the selected agents, or else of all. */
  draw(mesh: Mesh | undefined, bodies: Body[], selection: Set<Id>, { layers }: Look, origin: Vec3): Batch[] {
    if (!mesh || !(layers.has('red') || layers.has('black'))) return [];
    if (this.#mang?.mesh !== mesh) {
      this.#mang?.destroy();
      this.#mang = new Mang(mesh);
    }
    const mang = this.#mang;
    mang.update(bodies.map(({ position, radius }) => ({ position, radius })));
    const sites = bodies.flatMap(({ id }, site) =>
      layers.has('black') && (!selection.size || selection.has(id)) ? site : [],
    );
    return mang.draw(sites, { origin, layers: layers.has('red') ? ['red', 'black'] : ['black'] });
  }
}
