// The one instance of the WebAssembly module, and its calls back into JavaScript.
import { BywayError } from './errors.js';
import type { Exports } from './generated/c.js';
import { readText } from './values.js';

/** @internal The library's functions. */
export let c = new Proxy({} as Exports, {
  get() {
    throw new BywayError('system', 'Byway is not loaded: await init() first');
  },
});

let currentView: DataView = new DataView(new ArrayBuffer(0));
let currentBytes = new Uint8Array(0);

/** @internal The module's memory. Any call may make it grow, which ends all earlier views. */
export function heap(): DataView {
  if (currentBytes.length === 0) {
    currentBytes = new Uint8Array(c.memory.buffer);
    currentView = new DataView(c.memory.buffer);
  }
  return currentView;
}

/** @internal A pointer or a count. */
export const word = (at: number): number => heap().getUint32(at, true);

/** @internal */
export function setWord(at: number, value: number): void {
  heap().setUint32(at, value, true);
}

interface Callback {
  run: (argument: number) => number;
  thrown?: { error: unknown };
}

const callbacks: Callback[] = [];

// An exception must not unwind through C, which would leak what the call holds.
function callBack(number: number, argument: number): number {
  const callback = callbacks[number];
  try {
    return callback.thrown ? -1 : callback.run(argument);
  } catch (error) {
    callback.thrown = { error };
    return -1;
  }
}

/** @internal Lends `run` to the library during `body`. What it throws comes out here, and the result is discarded. */
export function withCallback<T>(run: Callback['run'], body: (callback: number) => T, discard?: (result: T) => void): T {
  const callback: Callback = { run };
  try {
    const result = body(callbacks.push(callback) - 1);
    if (!callback.thrown) return result;
    discard?.(result);
  } catch (error) {
    if (!callback.thrown) throw error;
  } finally {
    callbacks.pop();
  }
  throw callback.thrown.error;
}

/** Where byway.wasm is, or its content. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

interface NodeProcess {
  getBuiltinModule?: (name: 'node:fs/promises') => { readFile: (path: URL) => Promise<BufferSource> };
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return WebAssembly.compile(source);
  // Node cannot fetch files. Asking for its module this way keeps bundlers from looking for it.
  const files = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule?.('node:fs/promises');
  if (files && source instanceof URL && source.protocol === 'file:') return compile(await files.readFile(source));
  const response = typeof source === 'string' || source instanceof URL ? await fetch(source) : source;
  if (!response.ok) throw new BywayError('system', `${response.url} cannot be loaded: ${String(response.status)}`);
  return compile(await response.arrayBuffer());
}

const BAD_FILE = 8;

async function load(source: WasmSource): Promise<void> {
  // libc's snprintf is linked with its streams, which are never used.
  const noStream = () => BAD_FILE;
  const instance = await WebAssembly.instantiate(await compile(source), {
    host: { call: callBack },
    wasi_snapshot_preview1: { fd_close: noStream, fd_seek: noStream, fd_write: noStream },
  });
  c = { ...instance.exports } as unknown as Exports;
}

let loading: Promise<void> | undefined;

/** Loads the module, by default from beside this file. Await it before all else, in each worker too. */
export function init(source?: WasmSource): Promise<void> {
  loading ??= load(source ?? new URL('./byway.wasm', import.meta.url)).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** The version of the library, such as "1.2.0". */
export const version = (): string => readText(heap(), c.bw_version());

/** The size of the module's memory in bytes. It grows as needed, up to 2 GiB, and what is freed is used again. */
export const memoryBytes = (): number => c.memory.buffer.byteLength;
