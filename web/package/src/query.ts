import { BywayError, refuse } from './errors.js';
import * as C from './generated/c.js';
import { Mesh } from './mesh.js';
import { addressOf, Owner } from './owner.js';
import {
  type Path,
  type PathOptions,
  type Paths,
  putPathDef,
  putTraversal,
  takePath,
  takePaths,
  type Traversal,
} from './paths.js';
import { c, heap, setWord, withCallback, word } from './runtime.js';
import { putPoint, putPoints, reserve, scoped, takeArray } from './scratch.js';
import { create, type Options, putDef, take, throwIf } from './structs.js';
import { member, type Point, type Points, readVec3, real, uint32, uint64 } from './values.js';

export type QueryOptions = Options<C.QueryDef>;

export type ProbeOptions = Options<C.ProbeDef>;

export interface WalkOptions extends ProbeOptions {
  /** An edge that it does not let one cross is a wall. */
  traversal?: Traversal | undefined;
}

export interface Candidate {
  vertex: C.Vertex;
  /** Of the cheapest path to it. */
  cost: number;
  /** That path, once `visited` has answered 'show_path'. */
  path: Path | undefined;
  /** The one that was last taken. */
  best: C.Vertex | undefined;
}

export interface BestVertexOptions extends Options<C.BestVertexDef> {
  /**
   * Hears of each vertex that can be reached, cheapest first. It may probe with this query and stage edits, but needs
   * another query for paths. Default: takes the first and stops.
   */
  visited?: ((candidate: Candidate) => C.Verdict) | undefined;
}

export interface RandomOptions extends ProbeOptions {
  /** The same seed gives the same points. Default: another in each call. */
  seed?: number | bigint | undefined;
  /** Only points with a path of at most `walkingDistance` from `center`. */
  near?: { center: Point; walkingDistance: number } | undefined;
}

function putProbeDef(options: WalkOptions | undefined): number {
  if (options === undefined) return 0;
  const def = putDef(C.ProbeDef, c.bw_init_probe_def, options, ['traversal']);
  if (options.traversal) setWord(def + C.ProbeDef.at.traversal, putTraversal(options.traversal));
  return def;
}

function takeHit(hit: number): C.Hit {
  throwIf(word(hit + C.Hit.at.error));
  return take(C.Hit, hit);
}

function takePolygonList(list: number): Uint32Array {
  const { error, polygons, count } = C.PolygonList.at;
  throwIf(word(list + error));
  return takeArray(Uint32Array, word(list + polygons), word(list + count));
}

function takeCandidate(candidate: number): Candidate {
  const { at } = C.Candidate;
  const path = word(candidate + at.path);
  const best = word(candidate + at.best);
  return {
    vertex: take(C.Vertex, word(candidate + at.vertex)),
    cost: take(C.Candidate, candidate).cost,
    path: path ? takePath(path) : undefined,
    best: best ? take(C.Vertex, best) : undefined,
  };
}

/** Searches one mesh, and follows its commits. "No path" and "off the mesh" are statuses, not exceptions. */
export class Query extends Owner {
  constructor(
    readonly mesh: Mesh,
    options?: QueryOptions,
  ) {
    const make = (error: number) =>
      c.bw_query_create(addressOf(mesh, Mesh, 'mesh'), putDef(C.QueryDef, c.bw_init_query_def, options), error);
    super(create(make), c.bw_query_destroy, mesh);
  }

  /** The exactly shortest path in plan view, over ground and links. */
  findPath(start: Point, goal: Point, options?: PathOptions): Path {
    return scoped(() =>
      takePath(c.bw_find_path(this.idle(), putPoint(start, 'start'), putPoint(goal, 'goal'), putPathDef(options))),
    );
  }

  /** The path from each start to the goal with the same number; one start, or one goal, serves for all. */
  findPaths(starts: Points, goals: Points, options?: PathOptions): Paths {
    return scoped(() => {
      const from = putPoints(starts, 'starts');
      let to = putPoints(goals, 'goals');
      if (to.count === 1 && from.count > 1) {
        to = putPoints(new Array<Point>(from.count).fill(readVec3(heap(), to.at)), 'goals');
      }
      if (from.count !== 1 && from.count !== to.count) refuse('starts', 'one point, or as many as `goals`');
      const find = from.count === 1 ? c.bw_find_paths_from : c.bw_find_paths;
      return takePaths(find(this.idle(), from.at, to.at, to.count, putPathDef(options)), options?.wantSurface);
    });
  }

  /** The cheapest of the paths to several goals. Its `goal` says which. */
  findPathToNearest(start: Point, goals: Points, options?: PathOptions): Path {
    return scoped(() => {
      const { at, count } = putPoints(goals, 'goals');
      return takePath(c.bw_find_path_to_nearest(this.idle(), putPoint(start, 'start'), at, count, putPathDef(options)));
    });
  }

  /** A path of known points, with no search, if the whole line lies on the mesh. */
  pathFromPolyline(points: Points, options?: PathOptions): Path {
    return scoped(() => {
      const { at, count } = putPoints(points, 'points');
      return takePath(c.bw_path_from_polyline(this.idle(), at, count, putPathDef(options)));
    });
  }

  /** The path to the vertex of the graph that `visited` took last, which its `vertex` names. */
  findBestVertex(start: Point, options?: BestVertexOptions, pathOptions?: PathOptions): Path {
    return scoped(() => {
      const query = this.idle();
      const def = putDef(C.BestVertexDef, c.bw_init_best_vertex_def, options, ['visited']);
      const find = () => takePath(c.bw_find_best_vertex(query, putPoint(start, 'start'), def, putPathDef(pathOptions)));
      const visited = options?.visited;
      if (!visited) return find();
      return withCallback(
        (candidate) => member(C.Verdict, visited(takeCandidate(candidate)), 'the answer of visited'),
        (callback) => {
          c.bwjs_set_visitor(def, callback);
          return this.during(find);
        },
      );
    });
  }

  // ---- Probes

  /** The nearest point of the mesh in 3D. */
  nearestPoint(position: Point, options?: ProbeOptions): C.Hit {
    return scoped(() => takeHit(c.bw_nearest_point(this.live(), putPoint(position, 'position'), putProbeDef(options))));
  }

  /** The point straight under or over the position that is nearest to it. */
  groundPoint(position: Point, options?: ProbeOptions): C.Hit {
    return scoped(() => takeHit(c.bw_ground_point(this.live(), putPoint(position, 'position'), putProbeDef(options))));
  }

  /** Whether there is a complete path, without searching for it. */
  isConnected(from: Point, to: Point, options?: ProbeOptions): boolean {
    return this.#probePair(c.bw_check_connected, from, to, options).status === 'found';
  }

  /** Walks in a straight line to the first wall. If there is none, the status is 'none' and the point is the end. */
  walkRay(from: Point, to: Point, options?: WalkOptions): C.Hit {
    return this.#probePair(c.bw_walk_ray, from, to, options);
  }

  /** The short move of one frame, sliding along walls. */
  slide(from: Point, to: Point, options?: WalkOptions): C.Hit {
    return this.#probePair(c.bw_slide, from, to, options);
  }

  #probePair(probe: typeof c.bw_slide, from: Point, to: Point, options: WalkOptions | undefined): C.Hit {
    return scoped(() => takeHit(probe(this.live(), putPoint(from, 'from'), putPoint(to, 'to'), putProbeDef(options))));
  }

  /** The nearest point of a wall on the position's own floor. */
  nearestWall(position: Point, maxDistance = Infinity, options?: WalkOptions): C.Hit {
    return scoped(() =>
      takeHit(
        c.bw_nearest_wall(
          this.live(),
          putPoint(position, 'position'),
          real(maxDistance, 'maxDistance'),
          putProbeDef(options),
        ),
      ),
    );
  }

  /** Where a ray through the air first meets the mesh: for picking. */
  castRay(origin: Point, direction: Point, maxDistance = Infinity): C.Hit {
    return scoped(() =>
      takeHit(
        c.bw_cast_ray(
          this.live(),
          putPoint(origin, 'origin'),
          putPoint(direction, 'direction'),
          real(maxDistance, 'maxDistance'),
        ),
      ),
    );
  }

  /** X, Y and Z of `count` points, with the same chance for equal areas. It throws if there is no ground to pick. */
  randomPoints(count: number, options?: RandomOptions): Float64Array {
    return scoped(() => {
      const query = this.live();
      const def = putDef(C.ProbeDef, c.bw_init_probe_def, options, ['seed', 'near']);
      const near = options?.near;
      const center = near ? putPoint(near.center, 'center') : 0;
      const distance = near ? real(near.walkingDistance, 'walkingDistance') : 0;
      const seed = reserve(BigUint64Array.BYTES_PER_ELEMENT);
      heap().setBigUint64(seed, uint64(options?.seed ?? Math.floor(Math.random() * 2 ** 53), 'seed'), true);
      const points = new Float64Array(uint32(count, 'count') * 3);
      for (let i = 0; i < count; i++) {
        const hit = takeHit(
          near ? c.bw_random_point_near(query, center, distance, seed, def) : c.bw_random_point(query, seed),
        );
        if (hit.status !== 'found') throw new BywayError('off_mesh', 'there is no ground to pick a point from');
        points.set(hit.position, i * 3);
      }
      return points;
    });
  }

  /** The numbers of the polygons that touch a box. */
  polygonsInBox(low: Point, high: Point): Uint32Array {
    return scoped(() =>
      takePolygonList(c.bw_polygons_in_box(this.live(), putPoint(low, 'low'), putPoint(high, 'high'))),
    );
  }

  /** The same for a circle, and the heights up to `height` above and below its centre. */
  polygonsInCircle(center: Point, radius: number, height = Infinity): Uint32Array {
    return scoped(() =>
      takePolygonList(
        c.bw_polygons_in_circle(
          this.live(),
          putPoint(center, 'center'),
          real(radius, 'radius'),
          real(height, 'height'),
        ),
      ),
    );
  }

  /** The outlines and holes of the uncut mesh. Loop i has the vertices from `starts[i]` up to `starts[i + 1]`. */
  borderLoops(): { starts: Uint32Array; vertices: Uint32Array; islands: Uint32Array } {
    const { at } = C.Loops;
    const loops = c.bw_border_loops(this.live());
    throwIf(word(loops + at.error));
    const count = word(loops + at.count);
    const starts = count ? takeArray(Uint32Array, word(loops + at.starts), count + 1) : new Uint32Array(1);
    const vertices = takeArray(Uint32Array, word(loops + at.vertices), starts[count]);
    return { starts, vertices, islands: takeArray(Uint32Array, word(loops + at.islands), count) };
  }
}
