// Levels: faces to bake and to show. The library reads OBJ, and three.js reads the rest.
import { type Geometry, loadGeometry } from 'byway';
import { blame } from '../errors';
import { type FindTag, withTags } from './tags';

export interface LevelFile {
  name: string;
  /** With tags by the names of materials, groups or objects. */
  parts: (tags?: FindTag) => Geometry[];
}

export interface Placing {
  up: 'y' | 'z';
  scale: number;
  /** As in "road*=1; mud=2". */
  tags: string;
}

export const LEVEL_EXTENSIONS = ['obj', 'gltf', 'glb', 'fbx', 'stl', 'ply'];
export const extensionOf = (name: string): string => /\.([^.]*)$/.exec(name)?.[1].toLowerCase() ?? '';
export const baseName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

export function objLevel(name: string, bytes: Uint8Array): LevelFile {
  return { name, parts: (tags) => [loadGeometry(bytes, { name, tags })] };
}

/** `companions` are the files that were opened with it, such as the buffers of a .gltf file. */
export async function readLevel(file: File, companions: File[]): Promise<LevelFile> {
  try {
    const bytes = await file.arrayBuffer();
    const level =
      extensionOf(file.name) === 'obj'
        ? objLevel(file.name, new Uint8Array(bytes))
        : await (await import('./models')).readModel(file.name, bytes, companions);
    if (!level.parts().some((part) => part.indices.length)) throw new Error('it has no faces');
    return level;
  } catch (error) {
    throw blame(file.name, error);
  }
}

/** The faces of some files, with Y up. */
export function placeLevel(files: LevelFile[], { up, scale, tags }: Placing): Geometry[] {
  if (!(scale > 0)) throw new Error('The scale must be above 0');
  const parts = withTags(tags, (find) => files.flatMap((file) => file.parts(find)));
  return parts.map((part) => {
    const vertices = Float64Array.from(part.vertices as ArrayLike<number>, (value) => value * scale);
    for (let i = 0; up === 'z' && i < vertices.length; i += 3) {
      [vertices[i + 1], vertices[i + 2]] = [vertices[i + 2], -vertices[i + 1]];
    }
    return { ...part, vertices };
  });
}
