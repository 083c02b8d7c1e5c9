// Arguments on their way into the module's memory, and arrays on their way out. Nothing here is public.
import { BywayError, refuse } from './errors.js';
import { c, heap } from './runtime.js';
import { type Id, type Point, type Points, readId, real, uint32, writeId, writeVec3 } from './values.js';

/** Three doubles. The layout of bw_vec3 is part of the library's interface: arrays of them are plain numbers. */
export const POINT_SIZE = 24;
export const ID_SIZE = 8;

const STACK_SIZE = 1 << 16;
const LARGEST_BLOCK = 2 ** 31 - 1;
let stack = 0;
let used = 0;
const blocks: number[] = [];

export function allocate(size: number): number {
  const block = size <= LARGEST_BLOCK ? c.bwjs_allocate(size) : 0;
  if (!block) throw new BywayError('memory', `out of memory for ${String(size)} bytes`);
  return block;
}

/** Runs `body`, and takes back all that it reserved. */
export function scoped<T>(body: () => T): T {
  const usedBefore = used;
  const blockCount = blocks.length;
  try {
    return body();
  } finally {
    used = usedBefore;
    while (blocks.length > blockCount) c.bwjs_release(blocks.pop() ?? 0);
  }
}

/** Memory until the scope ends. */
export function reserve(size: number): number {
  if (used + size > STACK_SIZE) return blocks[blocks.push(allocate(size)) - 1];
  stack ||= allocate(STACK_SIZE);
  const at = stack + used;
  used += (size + 7) & ~7;
  return at;
}

export function reserveZeroed(size: number): number {
  const at = reserve(size);
  new Uint8Array(heap().buffer, at, size).fill(0);
  return at;
}

export function putPoint(point: Point, name: string): number {
  const at = reserve(POINT_SIZE);
  writeVec3(heap(), at, point, name);
  return at;
}

export function putId(id: Id, name: string): number {
  const at = reserve(ID_SIZE);
  writeId(heap(), at, id, name);
  return at;
}

type Numbers = Uint8Array | Uint32Array | Float32Array | Float64Array;

interface ArrayType<T extends Numbers> {
  new (buffer: ArrayBuffer, at: number, count: number): T;
  BYTES_PER_ELEMENT: number;
}

export function lengthOf(list: ArrayLike<unknown>, name: string): number {
  const length: unknown = (list as ArrayLike<unknown> | null | undefined)?.length;
  return typeof list === 'object' && typeof length === 'number' ? uint32(length, name) : refuse(name, 'an array');
}

/** Refuses what a typed array would quietly turn into something else, such as a negative index. */
export function putArray<T extends Numbers>(Type: ArrayType<T>, list: ArrayLike<number>, name: string): number {
  const count = lengthOf(list, name);
  const at = reserve(count * Type.BYTES_PER_ELEMENT);
  const copy = new Type(heap().buffer as ArrayBuffer, at, count);
  if (list instanceof Type) copy.set(list);
  else {
    for (let i = 0; i < count; i++) {
      const value = (copy[i] = real(list[i], name));
      if (copy[i] !== value && !(copy instanceof Float64Array))
        refuse(name, `numbers that fit a ${copy.constructor.name}`);
    }
  }
  return at;
}

export function putPoints(points: Points, name: string): { at: number; count: number } {
  const length = lengthOf(points, name);
  if (length === 0 || typeof points[0] === 'number') {
    if (length % 3) refuse(name, 'three numbers for each point');
    return { at: putArray(Float64Array, points as ArrayLike<number>, name), count: length / 3 };
  }
  const at = reserve(length * POINT_SIZE);
  for (let i = 0; i < length; i++) writeVec3(heap(), at + i * POINT_SIZE, points[i] as Point, name);
  return { at, count: length };
}

/** The content of a file. Text is taken as UTF-8. */
export type Bytes = Uint8Array | ArrayBuffer | string;

// `instanceof` would refuse the arrays of another frame, or of a test runner's sandbox.
function bytesOf(given: Bytes): Uint8Array | undefined {
  if (typeof given === 'string') return new TextEncoder().encode(given);
  if (ArrayBuffer.isView(given)) return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  return Object.prototype.toString.call(given).endsWith('ArrayBuffer]') ? new Uint8Array(given) : undefined;
}

export function putBytes(given: Bytes, name: string): { at: number; size: number } {
  const bytes = bytesOf(given) ?? refuse(name, 'a Uint8Array, an ArrayBuffer or a string');
  return { at: putArray(Uint8Array, bytes, name), size: bytes.length };
}

export function putText(text: string, name: string): number {
  return putBytes(typeof text === 'string' ? `${text}\0` : refuse(name, 'a string'), name).at;
}

/** Always a copy, so that no result can outlive the memory behind it. */
export function takeArray<T extends Numbers>(Type: ArrayType<T>, at: number, count: number): T {
  return new Type(heap().buffer as ArrayBuffer, at, count).slice() as T;
}

export function takePoints(at: number, count: number): Float64Array {
  return takeArray(Float64Array, at, count * 3);
}

export function takeIds(at: number, count: number): Float64Array {
  const view = heap();
  const ids = new Float64Array(count);
  for (let i = 0; i < count; i++) ids[i] = readId(view, at + i * ID_SIZE);
  return ids;
}

/** Calls a function that returns an id. */
export function takeId(call: (result: number) => void): Id {
  const result = reserve(ID_SIZE);
  call(result);
  return readId(heap(), result);
}
