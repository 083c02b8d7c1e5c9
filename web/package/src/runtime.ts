// The one instance of the WebAssembly module, and its calls back into JavaScript.
import { compile, type WasmSource } from './compile.js';
import { BywayError } from './errors.js';
import { type Exports, VERSION } from './generated/c.js';
import { print } from './printf.js';
import { readText } from './values.js';

const refusing = (message: string) =>
  new Proxy({} as Exports, {
    get() {
      throw new BywayError('system', message);
    },
  });

/** @internal The library's functions. */
export let c = refusing('Byway is not loaded: await init() first');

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

const WANTS_FULL = "this needs the full module: await the init() of 'byway/full', before that of 'byway'";

async function load(source: WasmSource): Promise<void> {
  const host = {
    call: callBack,
    print: (...words: [number, number, number, number]) => print(heap(), ...words),
    parse: (text: number) => Number(readText(heap(), text)),
  };
  const instance = await WebAssembly.instantiate(await compile(source), { host }).catch((error: unknown) => {
    if (error instanceof RangeError) throw new BywayError('memory', error.message);
    return undefined;
  });
  const exports = instance?.exports as Partial<Exports> | undefined;
  // Another version's structs would be misread.
  const found =
    exports?.memory && exports.bw_version && readText(new DataView(exports.memory.buffer), exports.bw_version());
  if (found !== VERSION) throw new BywayError('system', `the .wasm file is not that of Byway ${VERSION}`);
  c = Object.setPrototypeOf({ ...exports }, refusing(WANTS_FULL)) as Exports;
}

let loading: { done: Promise<void>; isFull: boolean } | undefined;

/** @internal Only the first call loads anything, unless it fails. */
export function start(source: WasmSource, isFull: boolean): Promise<void> {
  loading ??= {
    isFull,
    done: load(source).catch((error: unknown) => {
      loading = undefined;
      throw error;
    }),
  };
  return isFull && !loading.isFull ? Promise.reject(new BywayError('system', WANTS_FULL)) : loading.done;
}

/** The version of the library, such as "1.2.0". */
export const version = (): string => readText(heap(), c.bw_version());

/** The size of the module's memory in bytes. It grows as needed, up to 2 GiB, and what is freed is used again. */
export const memoryBytes = (): number => c.memory.buffer.byteLength;
