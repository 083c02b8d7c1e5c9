// Reading the content of files. Any bytes are safe to load.
import * as C from './generated/c.js';
import { type Faces, takeFaces } from './geometry.js';
import { Mesh } from './mesh.js';
import { type OnProgress, withProgress } from './progress.js';
import { c, heap, setWord, withCallback } from './runtime.js';
import { type Bytes, putBytes, putText, scoped } from './scratch.js';
import { create, type Options, putDef, takeBuffer } from './structs.js';
import { readText, uint32 } from './values.js';

export interface LoadOptions extends Options<C.LoadDef> {
  /** The file's name, for messages and for its extension. */
  name?: string | undefined;
  /** Tags for the faces of an OBJ file, by the name of their material, group or object: a table, or a lookup. */
  tags?: Readonly<Record<string, number>> | ((name: string) => number | undefined) | undefined;
  onProgress?: OnProgress | undefined;
}

/** The format that a file's extension stands for. */
export function formatOf(name: string): C.Format {
  return scoped(() => C.Format[c.bw_format_of(putText(name, 'name'))]);
}

type Loader = (bytes: number, size: number, def: number, error: number) => number;
type Discard = (loaded: number) => void;

function withTags(def: number, tags: LoadOptions['tags'], body: () => number, discard: Discard): number {
  if (!tags) return body();
  const table = new Map(Object.entries(tags).map(([name, tag]) => [name, uint32(tag, 'tags')]));
  const find = typeof tags === 'function' ? tags : (name: string) => table.get(name);
  const answer = (name: number) => {
    const tag = find(readText(heap(), name));
    return tag === undefined ? -1 : uint32(tag, 'tags');
  };
  const run = (callback: number) => {
    c.bwjs_set_tag_names(def + C.LoadDef.at.tagNames, callback);
    return body();
  };
  return withCallback(answer, run, discard);
}

function load(loader: Loader, discard: Discard, bytes: Bytes, options: LoadOptions | undefined): number {
  return create((error) => {
    const { at, size } = putBytes(bytes, 'bytes');
    const def = putDef(C.LoadDef, c.bw_init_load_def, options, ['name', 'tags', 'onProgress']);
    if (options?.name !== undefined) setWord(def + C.LoadDef.at.name, putText(options.name, 'name'));
    const run = () => withTags(def, options?.tags, () => loader(at, size, def, error), discard);
    return withProgress(def + C.LoadDef.at.progress, options?.onProgress, run, discard);
  });
}

/** Loads a navmesh in any format; without a `name` or a `format`, a .byway file. */
export function loadMesh(bytes: Bytes, options?: LoadOptions): Mesh {
  return Mesh.adopt(load(c.bw_mesh_load_memory, c.bw_mesh_destroy, bytes, options));
}

/** Loads the faces of an OBJ, .txt, .bin or .mesh file as they stand, such as a level to bake; by default, OBJ. */
export function loadGeometry(bytes: Bytes, options?: LoadOptions): Faces {
  return takeFaces(load(c.bw_geometry_load_memory, c.bw_geometry_destroy, bytes, options));
}

/** The content of a text file in any Unicode encoding, with "\n" for line ends. */
export function loadText(bytes: Bytes): string {
  const text = create((error) => {
    const { at, size } = putBytes(bytes, 'bytes');
    return c.bw_text_load_memory(at, size, 0, error);
  });
  return new TextDecoder().decode(takeBuffer(text));
}
