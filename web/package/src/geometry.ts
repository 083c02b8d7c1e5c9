// Faces and polygons as typed arrays.
import { refuse } from './errors.js';
import * as C from './generated/c.js';
import { c, setWord, word } from './runtime.js';
import { lengthOf, putArray, putPoints, reserveZeroed, takeArray, takePoints } from './scratch.js';
import { allowOnly, write } from './structs.js';
import type { Points } from './values.js';

/** A face is floor when (b - a) x (c - a) points up, as it does for the front faces of three.js. */
export interface Geometry {
  vertices: Points;
  /** The corners of all faces, end to end. */
  indices: ArrayLike<number>;
  /** How many corners each face has. Default: three. */
  faceSizes?: ArrayLike<number> | undefined;
  /** Twelve numbers, the three rows of an affine matrix. */
  transform?: ArrayLike<number> | undefined;
  /** Your number for the kind of ground of every face, unless there are `faceTags`. Default: 0. */
  tag?: number | undefined;
  faceTags?: ArrayLike<number> | undefined;
}

/** One part, or several, each with indices of its own. */
export type Level = Geometry | readonly Geometry[];

/** Geometry that the library made. */
export interface Faces {
  vertices: Float64Array;
  indices: Uint32Array;
  faceSizes: Uint32Array;
  faceTags: Uint32Array | undefined;
}

/** Convex polygons that face up. */
export interface Polygons {
  vertices: Float64Array;
  /** Polygon p has the corners from `starts[p]` up to `starts[p + 1]`. */
  starts: Uint32Array;
  /** The vertex at each corner. */
  indices: Uint32Array;
  /** For each corner, 1 if the edge from it to the next is a wall. */
  walls: Uint8Array;
  /** For each polygon. */
  islands: Uint32Array;
  /** For each polygon. */
  tags: Uint32Array;
}

function putPart(part: Geometry | null | undefined): number {
  if (!part) refuse('geometry', 'an object with `vertices` and `indices`');
  allowOnly(part, ['vertices', 'indices', 'faceSizes', 'faceTags', 'transform', 'tag']);
  const { at } = C.Geometry;
  const { vertices, indices, faceSizes, faceTags, transform, tag } = part;
  const isFloat = vertices instanceof Float32Array && vertices.length % 3 === 0;
  const points = isFloat
    ? { at: putArray(Float32Array, vertices, 'vertices'), count: vertices.length / 3 }
    : putPoints(vertices, 'vertices');
  const geometry = write(C.Geometry, reserveZeroed(C.Geometry.size), { tag, vertexType: isFloat ? 'float' : 'double' });
  setWord(geometry + at.vertices, points.at);
  setWord(geometry + at.vertexCount, points.count);
  setWord(geometry + at.indices, putArray(Uint32Array, indices, 'indices'));
  setWord(geometry + at.indexCount, indices.length);
  if (faceSizes) {
    setWord(geometry + at.faceSizes, putArray(Uint32Array, faceSizes, 'faceSizes'));
    setWord(geometry + at.faceCount, faceSizes.length);
  }
  if (faceTags) {
    if (lengthOf(faceTags, 'faceTags') !== (faceSizes?.length ?? indices.length / 3))
      refuse('faceTags', 'one for each face');
    setWord(geometry + at.faceTags, putArray(Uint32Array, faceTags, 'faceTags'));
  }
  if (transform) {
    if (lengthOf(transform, 'transform') !== 12) refuse('transform', 'twelve numbers');
    setWord(geometry + at.transform, putArray(Float64Array, transform, 'transform'));
  }
  return geometry;
}

/** @internal */
export const partsOf = (level: Level): readonly Geometry[] =>
  Array.isArray(level) ? (level as Geometry[]) : [level as Geometry];

/** @internal */
export function putLevel(level: Level): number {
  const parts = partsOf(level).map(putPart);
  for (let i = 1; i < parts.length; i++) setWord(parts[i - 1] + C.Geometry.at.next, parts[i]);
  return parts.length ? parts[0] : reserveZeroed(C.Geometry.size);
}

/** @internal Copies a bw_geometry that the library made, and destroys it. */
export function takeFaces(geometry: number): Faces {
  const { at } = C.Geometry;
  const faceCount = word(geometry + at.faceCount);
  const tags = word(geometry + at.faceTags);
  try {
    return {
      vertices: takePoints(word(geometry + at.vertices), word(geometry + at.vertexCount)),
      indices: takeArray(Uint32Array, word(geometry + at.indices), word(geometry + at.indexCount)),
      faceSizes: takeArray(Uint32Array, word(geometry + at.faceSizes), faceCount),
      faceTags: tags ? takeArray(Uint32Array, tags, faceCount) : undefined,
    };
  } finally {
    c.bw_geometry_destroy(geometry);
  }
}

/** @internal */
export function takePolygons(polygons: number): Polygons {
  const { at } = C.Polygons;
  const count = word(polygons + at.polygonCount);
  const starts = count ? takeArray(Uint32Array, word(polygons + at.starts), count + 1) : new Uint32Array(1);
  return {
    vertices: takePoints(word(polygons + at.vertices), word(polygons + at.vertexCount)),
    starts,
    indices: takeArray(Uint32Array, word(polygons + at.indices), starts[count]),
    walls: takeArray(Uint8Array, word(polygons + at.walls), starts[count]),
    islands: takeArray(Uint32Array, word(polygons + at.islands), count),
    tags: takeArray(Uint32Array, word(polygons + at.tags), count),
  };
}
