// Planning among agents, with the Multi-agent Navigation Graph.
import { type Batch, drawGraph, type DrawOptions } from './draw.js';
import * as C from '../generated/c.js';
import { Mesh } from '../mesh.js';
import { addressOf, Owner } from '../owner.js';
import { type Path, type PathOptions, putPathDef, takePath } from '../paths.js';
import { Query } from '../query.js';
import { refuse } from '../errors.js';
import { c, setWord, word } from '../runtime.js';
import { lengthOf, putPoint, reserveZeroed, scoped } from '../scratch.js';
import { attempt, create, type Options, putDef, takeList, throwIf, write } from '../structs.js';
import { type Point, uint32 } from '../values.js';

export type MangOptions = Options<C.MangDef>;
/** An agent, or any other disc in the way. Its default `radius` is an agent's, 0.3. */
export type Site = Options<C.Site> & { position: Point };
export type Mover = Options<C.Mover>;

export interface Diagram {
  sites: C.DiagramSite[];
  vertices: { position: C.DiagramVertex['position'] }[];
  edges: (C.DiagramEdge & { sites: [number, number] })[];
}

function takeDiagram(diagram: number): Diagram {
  const { at } = C.Diagram;
  throwIf(word(diagram + at.error));
  const edges = word(diagram + at.edges);
  return {
    sites: takeList(C.DiagramSite, word(diagram + at.sites), word(diagram + at.siteCount)),
    vertices: takeList(C.DiagramVertex, word(diagram + at.vertices), word(diagram + at.vertexCount)),
    edges: takeList(C.DiagramEdge, edges, word(diagram + at.edgeCount)).map((edge, i) => {
      const sites = edges + i * C.DiagramEdge.size + C.DiagramEdge.at.sites;
      return { ...edge, sites: [word(sites), word(sites + Uint32Array.BYTES_PER_ELEMENT)] };
    }),
  };
}

/** The ways between walls and discs, for movers of your own and for drawing. A crowd keeps its own: see `Profile`. */
export class Mang extends Owner {
  readonly #query: Query;

  constructor(
    readonly mesh: Mesh,
    options?: MangOptions,
  ) {
    const make = (error: number) =>
      c.bw_mang_create(addressOf(mesh, Mesh, 'mesh'), putDef(C.MangDef, c.bw_init_mang_def, options), error);
    super(create(make), c.bw_mang_destroy, mesh);
    this.#query = new Query(mesh, { radius: options?.radius });
  }

  override destroy(): void {
    super.destroy();
    this.#query.destroy();
  }

  /** Begins a round, with these sites and the mesh's moving obstacles. Call it after a commit too. */
  update(sites: readonly Site[]): void {
    attempt((error) => {
      const count = lengthOf(sites, 'sites');
      const at = reserveZeroed(count * C.Site.size);
      for (let i = 0; i < count; i++) {
        write(C.Site, write(C.Site, at + i * C.Site.size, { radius: 0.3 }), sites[i]);
        if (!(sites[i].position as Point | undefined)) refuse('sites', 'objects with a `position`');
      }
      return c.bw_mang_update(this.live(), at, count, error);
    });
  }

  /** As `Query.findPath`, but round the sites. If they close every way, it gives the plain path. */
  findPath(start: Point, goal: Point, mover?: Mover, options?: PathOptions): Path {
    return scoped(() => {
      const who = this.#putMover(mover);
      return takePath(
        c.bw_find_path_among(
          this.#query.live(),
          who,
          putPoint(start, 'start'),
          putPoint(goal, 'goal'),
          putPathDef(options),
        ),
      );
    });
  }

  /** The borders between the sites' cells. */
  red(): Diagram {
    const mang = this.live();
    return takeDiagram(c.bw_mang_red(this.#query.live(), mang));
  }

  /** The borders that would appear in the cell of one of your sites if it left. */
  black(site: number): Diagram {
    const mang = this.live();
    return takeDiagram(c.bw_mang_black(this.#query.live(), mang, uint32(site, 'site')));
  }

  /** What joins the start and the goal of one search to the graph. */
  green(start: Point, goal: Point, mover?: Mover): Diagram {
    return scoped(() => {
      const who = this.#putMover(mover);
      return takeDiagram(c.bw_mang_green(this.#query.live(), who, putPoint(start, 'start'), putPoint(goal, 'goal')));
    });
  }

  /** The red layer, and the black one of the given `sites`. */
  draw(sites: readonly number[] = [], options?: DrawOptions): Batch[] {
    return drawGraph(this.live(), this.#query.live(), sites, options);
  }

  #putMover(mover: Mover | undefined): number {
    const at = putDef(C.Mover, c.bw_init_mover, mover);
    setWord(at + C.Mover.at.mang, this.live());
    return at;
  }
}
