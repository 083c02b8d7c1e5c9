// Options into the library's structs, and its errors into exceptions. Nothing here is public but `Options`.
import { BywayError, type ErrorCode, refuse } from './errors.js';
import * as C from './generated/c.js';
import { c, heap, word } from './runtime.js';
import { reserve, scoped, takeArray, takeId } from './scratch.js';
import {
  type Id,
  int32,
  member,
  NONE,
  type Point,
  real,
  uint32,
  uint64,
  type Vec3,
  writeId,
  writeVec3,
} from './values.js';

/** Any of a struct's fields; the others keep their defaults. */
export type Options<T> = {
  readonly [Key in keyof T]?:
    (T[Key] extends Vec3 ? Point : T[Key] extends object ? Options<T[Key]> : T[Key]) | undefined;
};

type Kind =
  'double' | 'uint32' | 'int32' | 'uint64' | 'bool' | 'point' | 'id' | 'text' | readonly string[] | Layout<unknown>;

export interface Layout<T> {
  size: number;
  at: Readonly<Record<string, number>>;
  kinds: Readonly<Record<string, Kind>>;
  read: (view: DataView, at: number) => T;
}

function writeField(kind: Kind, at: number, value: unknown, name: string): void {
  const view = heap();
  if (kind === 'double') view.setFloat64(at, real(value, name), true);
  else if (kind === 'bool') view.setUint8(at, typeof value === 'boolean' ? +value : refuse(name, 'true or false'));
  else if (kind === 'uint32') view.setUint32(at, uint32(value, name), true);
  else if (kind === 'int32') view.setInt32(at, int32(value, name), true);
  else if (kind === 'uint64') view.setBigUint64(at, uint64(value, name), true);
  else if (kind === 'point') writeVec3(view, at, value as Point, name);
  else if (kind === 'id') writeId(view, at, value as Id, name);
  else if (kind === 'text') refuse(name, 'left out');
  else if ('kinds' in kind) write(kind, at, value as object);
  else view.setUint32(at, member(kind, value, name), true);
}

function refuseOption(name: string, known: readonly string[]): never {
  throw new BywayError('argument', `there is no option \`${name}\`; there are ${known.join(', ')}`);
}

/** Refuses what would otherwise be ignored, such as a misspelt name. */
export function allowOnly(given: object, known: readonly string[]): void {
  for (const [name, value] of Object.entries(given)) {
    if (value !== undefined && !known.includes(name)) refuseOption(name, known);
  }
}

/** Sets the fields that `options` has, and refuses any that are neither the struct's nor among the `others`. */
export function write<T>(layout: Layout<T>, at: number, options: Options<T>, others: readonly string[] = []): number {
  const given = options as Record<string, unknown> | null;
  if (typeof given !== 'object' || given === null) refuse('options', 'an object');
  for (const name in given) {
    if (given[name] === undefined || others.includes(name)) continue;
    if (!Object.hasOwn(layout.kinds, name)) refuseOption(name, [...Object.keys(layout.kinds), ...others]);
    writeField(layout.kinds[name], at + layout.at[name], given[name], name);
  }
  return at;
}

type Init = (def: number, size: number) => void;

/** A def with the library's defaults, but for `options`. */
export function putDef<T>(layout: Layout<T>, init: Init, options: Options<T> = {}, others?: readonly string[]): number {
  const def = reserve(layout.size);
  init(def, layout.size);
  return write(layout, def, options, others);
}

export function defaultsOf<T>(layout: Layout<T>, init: Init): T {
  return scoped(() => take(layout, putDef(layout, init)));
}

export function take<T>(layout: Layout<T>, at: number): T {
  return layout.read(heap(), at);
}

export function takeList<T>(layout: Layout<T>, at: number, count: number): T[] {
  const list: T[] = [];
  for (let i = 0; i < count; i++) list.push(take(layout, at + i * layout.size));
  return list;
}

/** Copies a bw_buffer, and destroys it. */
export function takeBuffer(buffer: number): Uint8Array {
  try {
    return takeArray(Uint8Array, word(buffer + C.Buffer.at.bytes), word(buffer + C.Buffer.at.size));
  } finally {
    c.bw_buffer_destroy(buffer);
  }
}

const WITH_OPTIONS = [
  C.AgentDef,
  C.BakeDef,
  C.CrowdDef,
  C.FlockDef,
  C.LinkDef,
  C.MeshDef,
  C.PathDef,
  C.ProbeDef,
  C.QueryDef,
];

// The library names options as C does. Other words, such as the names of files, are left alone.
function withOurNames(message: string): string {
  return message.replace(/\b[a-z]+(_[a-z]+)+\b(?!\.\w)/g, (name) => {
    const ours = name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    return WITH_OPTIONS.some(({ at }) => ours in at) ? ours : name;
  });
}

/** Throws a bw_error, unless it is NULL. */
export function throwIf(error: number): void {
  if (!error) return;
  const { status, message, line, face } = take(C.Error, error);
  throw new BywayError(status as ErrorCode, withOurNames(message), line || undefined, face === NONE ? undefined : face);
}

/** Calls a function that returns NULL when it fails. The scope lasts as long as the call. */
export function create(call: (error: number) => number): number {
  return scoped(() => {
    const error = reserve(C.Error.size);
    const made = call(error);
    if (!made) throwIf(error);
    return made;
  });
}

/** The same for a function that returns a status. */
export function attempt(call: (error: number) => number): void {
  create((error) => +!call(error));
}

/** The same for a function that returns an id. */
export function createId(call: (result: number, error: number) => void): Id {
  return create((error) =>
    takeId((result) => {
      call(result, error);
    }),
  );
}
