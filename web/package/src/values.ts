// The small values that cross between JavaScript and C: points, ids, numbers and text.
import { BywayError, refuse } from './errors.js';

/** X, Y and Z. Y is up. */
export type Vec3 = [x: number, y: number, z: number];
/** Three numbers, or an object such as a vector of three.js. */
export type Point = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };
/** X, Y and Z of each point, end to end, or a list of points. */
export type Points = ArrayLike<number> | readonly Point[];
/** Names an agent, flock, obstacle, volume, vertex or link until that is removed. 0 names none. */
export type Id = number;

/** Stands for "no such thing" where an index is expected. */
export const NONE = 0xffffffff;

// An id packs the library's index and generation into the 53 bits that a number holds exactly.
const INDICES = 2 ** 24;
const GENERATIONS = 2 ** 29;

/** The small number within an id, for your own arrays. It is used again after a removal. */
export const indexOf = (id: Id): number => id % INDICES;

/** @internal */
export function readId(view: DataView, at: number): Id {
  const index = view.getUint32(at, true);
  const generation = view.getUint32(at + 4, true);
  if (index >= INDICES || generation >= GENERATIONS) throw new BywayError('limit', 'an id is too large for a number');
  return generation * INDICES + index;
}

/** @internal */
export function writeId(view: DataView, at: number, id: Id, name: string): void {
  if (!Number.isSafeInteger(id) || id < 0) refuse(name, 'an id');
  view.setUint32(at, id % INDICES, true);
  view.setUint32(at + 4, Math.floor(id / INDICES), true);
}

/** @internal */
export function readVec3(view: DataView, at: number): Vec3 {
  return [view.getFloat64(at, true), view.getFloat64(at + 8, true), view.getFloat64(at + 16, true)];
}

/** @internal */
export function writeVec3(view: DataView, at: number, point: Point, name: string): void {
  const given = point as Partial<Record<'x' | 'y' | 'z' | 'length' | 0 | 1 | 2, unknown>> | null | undefined;
  const isList = given?.length === 3;
  const x = isList ? given[0] : given?.x;
  const y = isList ? given[1] : given?.y;
  const z = isList ? given[2] : given?.z;
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') refuse(name, '[x, y, z] or {x, y, z}');
  view.setFloat64(at, x, true);
  view.setFloat64(at + 8, y, true);
  view.setFloat64(at + 16, z, true);
}

const decoder = new TextDecoder();

/** @internal */
export function readText(view: DataView, at: number): string {
  const bytes = new Uint8Array(view.buffer, at);
  return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** @internal */
export function real(value: unknown, name: string): number {
  return typeof value === 'number' ? value : refuse(name, 'a number');
}

/** @internal */
export function uint32(value: unknown, name: string): number {
  return typeof value === 'number' && value === value >>> 0 ? value : refuse(name, 'a whole number from 0 to 2^32 - 1');
}

/** @internal */
export function int32(value: unknown, name: string): number {
  return typeof value === 'number' && value === (value | 0) ? value : refuse(name, 'a whole number of 32 bits');
}

/** @internal */
export function uint64(value: unknown, name: string): bigint {
  const big = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  return typeof big === 'bigint' && big === BigInt.asUintN(64, big) ? big : refuse(name, 'from 0n to 2n ** 64n - 1n');
}

/** @internal The number of an enum's member. */
export function member(names: readonly string[], value: unknown, name: string): number {
  const number = names.indexOf(value as string);
  return number >= 0 ? number : refuse(name, `one of ${names.join(', ')}`);
}
