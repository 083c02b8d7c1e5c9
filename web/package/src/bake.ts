// The ways to make a mesh from geometry.
import { refuse } from './errors.js';
import * as C from './generated/c.js';
import { type Level, partsOf, putLevel } from './geometry.js';
import { Mesh } from './mesh.js';
import { type OnProgress, withProgress } from './progress.js';
import { c, setWord } from './runtime.js';
import { lengthOf, putArray, putPoints, reserveZeroed, scoped } from './scratch.js';
import { allowOnly, create, defaultsOf, type Options, putDef, take, write } from './structs.js';
import { type Point, type Points, uint32 } from './values.js';

export type BakeSettings = Omit<C.BakeDef, 'grid'>;

export interface BakeOptions extends Options<C.BakeDef> {
  /** Keep only the ground that can be reached from these points. */
  reachableFrom?: Points | undefined;
  onProgress?: OnProgress | undefined;
}

export function defaultBakeSettings(): BakeSettings {
  const settings: Partial<C.BakeDef> = defaultsOf(C.BakeDef, c.bw_init_bake_def);
  delete settings.grid;
  return settings as BakeSettings;
}

function bakeWith(options: BakeOptions | undefined, baker: (def: number, error: number) => number): Mesh {
  const { at } = C.BakeDef;
  const def = putDef(C.BakeDef, c.bw_init_bake_def, options, ['reachableFrom', 'onProgress']);
  const advice = reserveZeroed(C.BakeAdvice.size);
  setWord(def + at.advice, advice);
  if (options?.reachableFrom) {
    const seeds = putPoints(options.reachableFrom, 'reachableFrom');
    setWord(def + at.reachableFrom, seeds.at);
    setWord(def + at.reachableFromCount, seeds.count);
  }
  const run = () => create((error) => baker(def, error));
  return Mesh.adopt(
    withProgress(def + at.progress, options?.onProgress, run, c.bw_mesh_destroy),
    take(C.BakeAdvice, advice),
  );
}

/** Bakes a level. One with nothing walkable gives an empty mesh, whose `advice` says why. */
export function bake(level: Level, options?: BakeOptions): Mesh {
  return scoped(() => bakeWith(options, (def, error) => c.bw_bake(putLevel(level), def, error)));
}

function rowsOf(values: ArrayLike<number>, columns: number, name: string): number {
  const rows = lengthOf(values, name) / uint32(columns, 'columns');
  return Number.isInteger(rows) ? rows : refuse(name, 'whole rows of `columns` numbers');
}

/** A terrain as rows of heights. Columns run along X, and rows along Z. */
export interface HeightMap {
  /** NaN makes a hole. */
  heights: ArrayLike<number>;
  columns: number;
  /** Between samples. */
  spacing: number;
  /** Where the first sample lies if its height is 0. */
  origin?: Point | undefined;
}

/** Bakes a terrain together with the `level` that stands on it. */
export function bakeHeightMap(terrain: HeightMap, level?: Level, options?: BakeOptions): Mesh {
  return scoped(() => {
    allowOnly(terrain, ['heights', 'columns', 'spacing', 'origin']);
    const { heights, columns, spacing, origin } = terrain;
    const rows = rowsOf(heights, columns, 'heights');
    const map = write(C.HeightMap, reserveZeroed(C.HeightMap.size), { columns, rows, spacing, origin });
    setWord(map + C.HeightMap.at.heights, putArray(Float64Array, heights, 'heights'));
    return bakeWith(options, (def, error) => c.bw_bake_height_map(map, level ? putLevel(level) : 0, def, error));
  });
}

export type MeshOptions = Options<C.MeshDef>;

/** Makes a mesh of finished navmesh polygons. `walls` has, for each index, 1 if the edge from there is a wall. */
export function meshFromPolygons(
  polygons: Level,
  options?: MeshOptions & { walls?: ArrayLike<number> | undefined },
): Mesh {
  const make = (error: number) => {
    const geometry = putLevel(polygons);
    const def = putDef(C.MeshDef, c.bw_init_mesh_def, options, ['walls']);
    if (options?.walls) {
      const corners = partsOf(polygons).reduce((sum, part) => sum + part.indices.length, 0);
      if (lengthOf(options.walls, 'walls') !== corners) refuse('walls', 'one for each index');
      setWord(
        def + C.MeshDef.at.walls,
        putArray(
          Uint8Array,
          Uint8Array.from(options.walls, (wall) => +!!wall),
          'walls',
        ),
      );
    }
    return c.bw_mesh_create(geometry, def, error);
  };
  return Mesh.adopt(create(make));
}

/** Makes a mesh of what lies within an odd number of outlines, of which each face is one. */
export function meshFromOutlines(outlines: Level, options?: MeshOptions): Mesh {
  return Mesh.adopt(
    create((error) =>
      c.bw_mesh_from_outlines(putLevel(outlines), putDef(C.MeshDef, c.bw_init_mesh_def, options), error),
    ),
  );
}

/** A flat map of square cells. Columns run along X, and rows along Z. */
export interface Grid extends Options<Omit<C.OccupancyGrid, 'rows'>> {
  /** 0 is free, and anything else is blocked. */
  cells: ArrayLike<number>;
  columns: number;
}

/** Makes a mesh of exactly the free cells. */
export function meshFromGrid(grid: Grid, options?: MeshOptions): Mesh {
  const make = (error: number) => {
    const rows = rowsOf(grid.cells, grid.columns, 'cells');
    const map = write(C.OccupancyGrid, reserveZeroed(C.OccupancyGrid.size), { ...grid, rows }, ['cells']);
    setWord(map + C.OccupancyGrid.at.cells, putArray(Uint8Array, grid.cells, 'cells'));
    return c.bw_mesh_from_grid(map, putDef(C.MeshDef, c.bw_init_mesh_def, options), error);
  };
  return Mesh.adopt(create(make));
}
