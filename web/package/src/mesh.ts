import * as C from './generated/c.js';
import { type Faces, type Level, type Polygons, putLevel, takeFaces, takePolygons } from './geometry.js';
import { Owner } from './owner.js';
import { type OnProgress, withProgress } from './progress.js';
import { c, word } from './runtime.js';
import { type Bytes, putBytes, putId, putPoint, reserve, scoped, takeArray } from './scratch.js';
import { putShape, type Shape, type Stamp, takeStamp } from './shapes.js';
import { attempt, create, createId, type Options, putDef, take, takeBuffer } from './structs.js';
import { type Id, int32, type Point, real, uint32 } from './values.js';

/** A volume with this tag makes a hole. */
export const TAG_HOLE = 0xffffffff;

export interface IndexOptions extends Options<C.IndexDef> {
  onProgress?: OnProgress | undefined;
}

export type LinkOptions = Options<C.LinkDef>;
export type VertexOptions = Options<C.VertexDef>;

export interface Link extends C.Link {
  from: C.Vertex;
  to: C.Vertex;
}

function takeLink(link: number): Link {
  const { from, to } = C.Link.at;
  return { ...take(C.Link, link), from: take(C.Vertex, word(link + from)), to: take(C.Vertex, word(link + to)) };
}

/** The places where an agent's centre may be. Edits are staged, and take effect together at `commit`. */
export class Mesh extends Owner {
  /** The likely reason why baking gave nothing, or little. */
  readonly advice: C.BakeAdvice | undefined;

  private constructor(address: number, advice?: C.BakeAdvice) {
    super(address, c.bw_mesh_destroy);
    this.advice = advice?.hint === 'none' ? undefined : advice;
  }

  /** @internal */
  static adopt(address: number, advice?: C.BakeAdvice): Mesh {
    return new Mesh(address, advice);
  }

  get info(): C.MeshInfo {
    return take(C.MeshInfo, c.bw_mesh_get_info(this.live()));
  }

  /** Rises with each commit that may change a path. */
  get revision(): number {
    return Number(c.bw_mesh_revision(this.live()));
  }

  /** The polygons as they were baked or supplied, without cuts. Hits and corridors use their numbers. */
  polygons(): Polygons {
    return takePolygons(c.bw_mesh_get_polygons(this.live()));
  }

  /** The ground as it is now, with cuts and tags, for agents of `radius`. */
  ground(radius = 0): Polygons {
    const copy = create((error) => c.bw_mesh_copy_ground(this.live(), real(radius, 'radius'), error));
    try {
      return takePolygons(copy);
    } finally {
      c.bw_polygons_destroy(copy);
    }
  }

  /** For drawing: the polygons, cut into triangles where they stray from the heights by more than `tolerance`. */
  surface(tolerance = 0.1): Faces {
    return takeFaces(create((error) => c.bw_mesh_copy_surface(this.live(), real(tolerance, 'tolerance'), error)));
  }

  tiles(): C.MeshTile[] {
    return scoped(() => {
      const tile = reserve(C.MeshTile.size);
      const tiles = [];
      while (c.bw_mesh_get_tile(this.live(), tiles.length, tile)) tiles.push(take(C.MeshTile, tile));
      return tiles;
    });
  }

  /** The settings and the grid that it was baked with. It throws for a supplied mesh. */
  bakeSettings(): C.BakeDef {
    return scoped(() => {
      const def = putDef(C.BakeDef, c.bw_init_bake_def);
      attempt((error) => c.bw_mesh_get_bake_def(this.live(), def, error));
      return take(C.BakeDef, def);
    });
  }

  /** The content of a file. Only .byway holds everything, such as the index and the edits. */
  save(format: 'byway' | 'obj' | 'txt' | 'bin' = 'byway'): Uint8Array {
    return takeBuffer(
      create((error) => c.bw_mesh_save_memory(this.live(), putDef(C.SaveDef, c.bw_init_save_def, { format }), error)),
    );
  }

  /** Builds the tables with which every query finds the same paths many times sooner. */
  buildIndex(options?: IndexOptions): void {
    scoped(() => {
      const mesh = this.idle();
      const def = putDef(C.IndexDef, c.bw_init_index_def, options, ['onProgress']);
      const build = () => {
        attempt((error) => c.bw_mesh_build_index(mesh, def, error));
      };
      this.during(() => {
        withProgress(def + C.IndexDef.at.progress, options?.onProgress, build);
      });
    });
  }

  // ---- Edits

  /** Applies all that is staged. Queries and crowds follow. If it fails, the edits stay staged. */
  commit(): void {
    attempt((error) => c.bw_mesh_commit(this.idle(), error));
  }

  /** Drops all that is staged. Drop the ids that you got since the last commit too: they will be given out again. */
  discard(): void {
    attempt((error) => c.bw_mesh_discard(this.live(), error));
  }

  addObstacle(shape: Shape): Id {
    return createId((id, error) => c.bw_mesh_add_obstacle(id, this.live(), putShape(shape), error));
  }

  /** With a `velocity` other than zero it is not cut in: paths ignore it, and crowds steer round it. */
  moveObstacle(obstacle: Id, center: Point, angle: number, velocity: Point = [0, 0, 0]): void {
    attempt((error) =>
      c.bw_mesh_move_obstacle(
        this.live(),
        putId(obstacle, 'obstacle'),
        putPoint(center, 'center'),
        real(angle, 'angle'),
        putPoint(velocity, 'velocity'),
        error,
      ),
    );
  }

  /** Gives it another shape, place and angle. It keeps its id and its velocity. */
  setObstacleShape(obstacle: Id, shape: Shape): void {
    attempt((error) => c.bw_mesh_set_obstacle_shape(this.live(), putId(obstacle, 'obstacle'), putShape(shape), error));
  }

  removeObstacle(obstacle: Id): void {
    attempt((error) => c.bw_mesh_remove_obstacle(this.live(), putId(obstacle, 'obstacle'), error));
  }

  /** Gives `tag` to the ground in a shape. Where volumes overlap, a hole wins, and then the highest `priority`. */
  addVolume(shape: Shape, tag: number, priority = 0): Id {
    return createId((id, error) =>
      c.bw_mesh_add_volume(id, this.live(), putShape(shape), uint32(tag, 'tag'), int32(priority, 'priority'), error),
    );
  }

  /** The cheap way to open and shut a door. */
  setVolumeTag(volume: Id, tag: number): void {
    attempt((error) => c.bw_mesh_set_volume_tag(this.live(), putId(volume, 'volume'), uint32(tag, 'tag'), error));
  }

  /** Moves, turns or resizes it. It keeps its id, tag and priority. */
  setVolumeShape(volume: Id, shape: Shape): void {
    attempt((error) => c.bw_mesh_set_volume_shape(this.live(), putId(volume, 'volume'), putShape(shape), error));
  }

  removeVolume(volume: Id): void {
    attempt((error) => c.bw_mesh_remove_volume(this.live(), putId(volume, 'volume'), error));
  }

  /** The committed obstacles and volumes. */
  stamps(): Stamp[] {
    const mesh = this.live();
    const stamps = Array.from({ length: c.bw_mesh_stamp_count(mesh) }, (_, i) => c.bw_mesh_get_stamp(mesh, i));
    return stamps.filter(Boolean).map(takeStamp);
  }

  /** Bakes the tiles near a change again. The bounds must hold all that was removed from the level or added to it. */
  rebake(level: Level, low: Point, high: Point): void {
    attempt((error) =>
      c.bw_mesh_rebake(this.idle(), putLevel(level), putPoint(low, 'low'), putPoint(high, 'high'), 0, error),
    );
  }

  /** The committed obstacles, volumes and graph, for a saved game. */
  saveEdits(): Uint8Array {
    return takeBuffer(create((error) => c.bw_mesh_save_edits(this.live(), error)));
  }

  /** Stages those in place of all others, with the ids that they had. Commit, and then restore the crowds. */
  restoreEdits(bytes: Bytes): void {
    attempt((error) => {
      const { at, size } = putBytes(bytes, 'bytes');
      return c.bw_mesh_restore_edits(this.live(), at, size, error);
    });
  }

  // ---- The graph

  /** A ladder, a jump or a teleport between two points of the ground, with two vertices of its own. */
  addLink(from: Point, to: Point, options?: LinkOptions): Id {
    return createId((id, error) =>
      c.bw_mesh_add_link(
        id,
        this.live(),
        putPoint(from, 'from'),
        putPoint(to, 'to'),
        putDef(C.LinkDef, c.bw_init_link_def, options),
        error,
      ),
    );
  }

  /** A vertex to link, or a point of interest for `findBestVertex`. */
  addVertex(position: Point, options?: VertexOptions): Id {
    return createId((id, error) =>
      c.bw_mesh_add_vertex(
        id,
        this.live(),
        putPoint(position, 'position'),
        putDef(C.VertexDef, c.bw_init_vertex_def, options),
        error,
      ),
    );
  }

  linkVertices(from: Id, to: Id, options?: LinkOptions): Id {
    return createId((id, error) =>
      c.bw_mesh_link_vertices(
        id,
        this.live(),
        putId(from, 'from'),
        putId(to, 'to'),
        putDef(C.LinkDef, c.bw_init_link_def, options),
        error,
      ),
    );
  }

  removeLink(link: Id): void {
    attempt((error) => c.bw_mesh_remove_link(this.live(), putId(link, 'link'), error));
  }

  /** Its links go with it. */
  removeVertex(vertex: Id): void {
    attempt((error) => c.bw_mesh_remove_vertex(this.live(), putId(vertex, 'vertex'), error));
  }

  /** The committed vertices and links. */
  graph(): { vertices: C.Vertex[]; links: Link[] } {
    const graph = c.bw_mesh_get_graph(this.live());
    const { vertices, vertexCount, links, linkCount } = C.Graph.at;
    const addresses = (list: number, count: number) => [
      ...takeArray(Uint32Array, word(graph + list), word(graph + count)),
    ];
    return {
      vertices: addresses(vertices, vertexCount).map((vertex) => take(C.Vertex, vertex)),
      links: addresses(links, linkCount).map(takeLink),
    };
  }
}
