// Finding and compiling the WebAssembly module.
import { BywayError } from './errors.js';

/** Where the .wasm file is, or its content. Under Node a string may be a path. */
export type WasmSource = string | URL | Response | Promise<Response> | BufferSource | WebAssembly.Module;

interface Files {
  readFile: (path: string | URL) => Promise<BufferSource>;
}

interface NodeProcess {
  versions?: { node?: string };
  getBuiltinModule?: (name: string) => Files;
}

async function download(response: Response): Promise<BufferSource> {
  if (!response.ok) throw new Error(`the server answered ${String(response.status)}`);
  return response.arrayBuffer();
}

async function read(place: string | URL): Promise<BufferSource> {
  const { process } = globalThis as { process?: NodeProcess };
  const scheme = /^[a-z]{2,}:/.exec(String(place))?.[0];
  if (!process?.versions?.node || (scheme && scheme !== 'file:')) return download(await fetch(place));
  // Node cannot fetch files. Asking for its module by a variable keeps bundlers from looking for it.
  const name = 'node:fs/promises';
  const files =
    process.getBuiltinModule?.(name) ?? ((await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as Files);
  return files.readFile(scheme ? new URL(place) : place);
}

/** @internal */
export async function compile(given: WasmSource): Promise<WebAssembly.Module> {
  let name = 'the module';
  try {
    const source = await given;
    if (typeof source === 'string' || source instanceof URL) {
      name = String(source);
      return await WebAssembly.compile(await read(source));
    }
    if ('arrayBuffer' in source) return await WebAssembly.compile(await download(source));
    return source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    const advice = 'If a bundler has moved the .wasm file, give init() its URL';
    throw Object.assign(new BywayError('system', `${name} cannot be loaded: ${reason}. ${advice}`), { cause });
  }
}
