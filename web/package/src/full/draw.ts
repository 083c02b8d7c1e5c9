// Debug drawing: what Byway knows, as coloured triangles and lines that any renderer can take.
import { Crowd } from '../crowd.js';
import { refuse } from '../errors.js';
import * as C from '../generated/c.js';
import { Mesh } from '../mesh.js';
import { addressOf } from '../owner.js';
import { type Path, putPath } from '../paths.js';
import { Query } from '../query.js';
import { c, heap, setWord, withCallback, word } from '../runtime.js';
import { putId, scoped } from '../scratch.js';
import { attempt, putDef, take, throwIf } from '../structs.js';
import { type Id, indexOf, member, type Point, real, uint32 } from '../values.js';

export interface DrawOptions {
  /** Default: all but 'tiles', 'islands' and 'tags', each of which fills the ground as 'ground' does. */
  layers?: readonly C.DrawLayer[] | undefined;
  /** Positions are counted from here. Put it near the camera in a world that is too large for floats. */
  origin?: Point | undefined;
  /** Paths are laid on its surface. Default: a crowd's own mesh, and otherwise none. */
  ground?: Mesh | undefined;
}

/** All the triangles, or all the lines, of one layer. */
export interface Batch {
  layer: C.DrawLayer;
  kind: 'triangles' | 'lines';
  /** X, Y and Z of each vertex. */
  positions: Float32Array;
  /** Red, green, blue and opacity of each vertex. */
  colors: Uint8Array;
}

const bitOf = (layer: C.DrawLayer): number => 1 << member(C.DrawLayer, layer, 'layers');

function join(layer: C.DrawLayer, kind: Batch['kind'], pieces: readonly ArrayBuffer[]): Batch {
  const { size, at } = C.DrawVertex;
  const count = pieces.reduce((sum, piece) => sum + piece.byteLength / size, 0);
  const positions = new Float32Array(count * 3);
  const colors = new Uint32Array(count);
  let next = 0;
  for (const view of pieces.map((piece) => new DataView(piece))) {
    for (let vertex = 0; vertex < view.byteLength; vertex += size, next++) {
      positions[next * 3] = view.getFloat32(vertex + at.x, true);
      positions[next * 3 + 1] = view.getFloat32(vertex + at.y, true);
      positions[next * 3 + 2] = view.getFloat32(vertex + at.z, true);
      colors[next] = view.getUint32(vertex + at.color, true);
    }
  }
  return { layer, kind, positions, colors: new Uint8Array(colors.buffer) };
}

/** @internal Collects what `draw` sends to its drawer. */
export function collect(options: DrawOptions | undefined, draw: (drawer: number, error: number) => number): Batch[] {
  const groups = new Map<string, { layer: C.DrawLayer; kind: Batch['kind']; pieces: ArrayBuffer[] }>();
  const receive = (batch: number) => {
    const { layer: bit, hasLines } = take(C.Batch, batch);
    const layer = C.DrawLayer[31 - Math.clz32(bit)];
    const kind = hasLines ? 'lines' : 'triangles';
    const group = groups.get(layer + kind) ?? { layer, kind, pieces: [] };
    const first = word(batch + C.Batch.at.vertices);
    group.pieces.push(
      heap().buffer.slice(first, first + word(batch + C.Batch.at.count) * C.DrawVertex.size) as ArrayBuffer,
    );
    groups.set(layer + kind, group);
    return 0;
  };
  withCallback(receive, (callback) =>
    attempt((error) => {
      const layers = options?.layers?.reduce((bits, layer) => bits | bitOf(layer), 0);
      const drawer = putDef(C.Drawer, c.bw_init_drawer, { ...options, layers }, ['ground']);
      if (options?.ground) setWord(drawer + C.Drawer.at.ground, addressOf(options.ground, Mesh, 'ground'));
      c.bwjs_set_drawer(drawer, callback);
      return draw(drawer, error);
    }),
  );
  return [...groups.values()].map(({ layer, kind, pieces }) => join(layer, kind, pieces));
}

/** The ground as it is now, for agents of `radius`. It lies right on the level, so draw it with a depth bias. */
export function drawMesh(
  mesh: Mesh,
  { radius = 0, ...options }: DrawOptions & { radius?: number | undefined } = {},
): Batch[] {
  return collect(options, (drawer, error) =>
    c.bw_draw_mesh(addressOf(mesh, Mesh, 'mesh'), real(radius, 'radius'), drawer, error),
  );
}

export function drawCrowd(crowd: Crowd, options?: DrawOptions): Batch[] {
  return collect(options, (drawer, error) => c.bw_draw_crowd(addressOf(crowd, Crowd, 'crowd'), drawer, error));
}

/** A path, or just its corners. */
export function drawPath(path: Path | Pick<Path, 'points'>, options?: DrawOptions): Batch[] {
  return collect(options, (drawer, error) =>
    c.bw_draw_path(putPath({ status: 'complete', profile: 0, links: [], ...path }), drawer, error),
  );
}

/** @internal */
export function drawGraph(mang: number, query: number, sites: readonly number[], options?: DrawOptions): Batch[] {
  return collect(options, (drawer, error) => {
    const draw = (diagram: number, layer: C.DrawLayer) => {
      throwIf(word(diagram + C.Diagram.at.error));
      return c.bw_draw_diagram(diagram, bitOf(layer), drawer, error);
    };
    let status = draw(c.bw_mang_red(query, mang), 'red');
    for (const site of sites) status ||= draw(c.bw_mang_black(query, mang, uint32(site, 'sites')), 'black');
    return status;
  });
}

/**
 * The crowd's own graph for agents of the size of the first of `agents`, if it has been built: the red layer, and the
 * black one of each. `query` is any on the crowd's mesh.
 */
export function drawCrowdGraph(crowd: Crowd, query: Query, agents: readonly Id[], options?: DrawOptions): Batch[] {
  if (!agents.length) refuse('agents', 'one or more ids');
  const mang = scoped(() => c.bw_crowd_mang(addressOf(crowd, Crowd, 'crowd'), putId(agents[0], 'agents')));
  addressOf(query, Query, 'query');
  return mang ? drawGraph(mang, query.idle(), agents.map(indexOf), options) : [];
}
