// Reads the faces of glTF, FBX, STL and PLY files. Textures are skipped, and no address in a file is ever asked for.
import { type Geometry, loadText } from 'byway';
import { InstancedMesh, LoadingManager, Matrix4, Mesh, MeshBasicMaterial, type Object3D, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { FBXLoader } from 'three/addons/loaders/FBXLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { baseName, extensionOf, type LevelFile } from './level';

type Names = Partial<Record<'materials' | 'meshes', { name?: string }[]>>;

async function readGltf(content: ArrayBuffer | string, companions: File[]): Promise<Object3D> {
  const lent: string[] = [];
  const manager = new LoadingManager().setURLModifier((url) => {
    if (url.startsWith('data:')) return url;
    const file = companions.find(({ name }) => name === baseName(decodeURIComponent(url)));
    if (!file) throw new Error(`it needs ${url}; open both files together`);
    return lent[lent.push(URL.createObjectURL(file)) - 1];
  });
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder);
  loader.register(({ json }: { json: Names }) => ({
    name: 'plain',
    loadMaterial: (index) => Promise.resolve(new MeshBasicMaterial({ name: json.materials?.[index].name ?? '' })),
  }));
  try {
    const { scene, parser } = await loader.parseAsync(content, '');
    scene.traverse((object) => {
      const number = parser.associations.get(object)?.meshes;
      if (number !== undefined) object.userData.meshName = (parser.json as Names).meshes?.[number].name;
    });
    return scene;
  } finally {
    for (const url of lent) URL.revokeObjectURL(url);
  }
}

/** In metres, as the program does. A file states its unit in centimetres. */
function readFbx(bytes: ArrayBuffer): Object3D {
  const root = new FBXLoader(new LoadingManager().setURLModifier(() => 'data:,')).parse(bytes, '');
  root.scale.multiplyScalar(Number(root.userData.unitScaleFactor ?? 1) / 100);
  return root;
}

function parse(name: string, bytes: ArrayBuffer, companions: File[]): Object3D | Promise<Object3D> {
  switch (extensionOf(name)) {
    case 'fbx':
      return readFbx(bytes);
    case 'stl':
      return new Mesh(new STLLoader().parse(bytes));
    case 'ply':
      return new Mesh(new PLYLoader().parse(bytes));
    case 'gltf':
      return readGltf(loadText(bytes), companions);
    default:
      return readGltf(bytes, companions);
  }
}

interface Part {
  /** In the order in which they decide its tag: the material's, the mesh's, and those of the nodes above it. */
  names: (string | undefined)[];
  faces: Geometry;
}

/** three.js changes the names of nodes, but keeps what the file says. */
function namesOf(mesh: Mesh): (string | undefined)[] {
  const names: (string | undefined)[] = [(mesh.userData.meshName as string | undefined) ?? mesh.geometry.name];
  for (let node: Object3D | null = mesh; node; node = node.parent) {
    names.push((node.userData.originalName ?? node.userData.name) as string | undefined);
  }
  return names;
}

function partsOf(mesh: Mesh, matrix: Matrix4): Part[] {
  const { geometry, material } = mesh;
  const positions = geometry.getAttribute('position');
  const vertices = new Float64Array(positions.count * 3);
  const point = new Vector3();
  for (let i = 0; i < positions.count; i++)
    point
      .fromBufferAttribute(positions, i)
      .applyMatrix4(matrix)
      .toArray(vertices, 3 * i);
  const all = geometry.index
    ? Uint32Array.from(geometry.index.array)
    : new Uint32Array(positions.count).map((_, i) => i);
  const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: all.length }];
  return groups.map(({ start, count, materialIndex = 0 }) => {
    const indices = all.slice(start, start + count);
    // A mirror would turn floors into ceilings.
    if (matrix.determinant() < 0) indices.reverse();
    return { names: [[material].flat().at(materialIndex)?.name, ...namesOf(mesh)], faces: { vertices, indices } };
  });
}

const isMesh = (object: Object3D): object is Mesh => object instanceof Mesh;

function placesOf(mesh: Mesh): Matrix4[] {
  if (!(mesh instanceof InstancedMesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, i) =>
    new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * i).premultiply(mesh.matrixWorld),
  );
}

export async function readModel(name: string, bytes: ArrayBuffer, companions: File[]): Promise<LevelFile> {
  const root = await parse(name, bytes, companions);
  const found: Part[] = [];
  root.updateMatrixWorld(true);
  root.traverse((object) => {
    if (!isMesh(object) || !object.geometry.hasAttribute('position')) return;
    for (const matrix of placesOf(object)) found.push(...partsOf(object, matrix));
  });
  return {
    name,
    parts: (find) =>
      found.map(({ names, faces }) => ({
        ...faces,
        tag: names.flatMap((name) => (name ? (find?.(name) ?? []) : [])).at(0),
      })),
  };
}
