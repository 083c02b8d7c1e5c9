// The files that the tests open.
import { Crowd, init, type Mesh, meshFromOutlines, Query, Recorder } from 'byway/full';
import type { Scene } from '../src/scene/scene';

await init();

export type Files = Record<string, string | Uint8Array>;

const rectangle = (x0: number, z0: number, x1: number, z1: number) => [x0, 0, z0, x0, 0, z1, x1, 0, z1, x1, 0, z0];

/** 20 by 20, round a wall from (9, 5) to (11, 15). */
export function yard(): Mesh {
  const vertices = [...rectangle(0, 0, 20, 20), ...rectangle(9, 5, 11, 15)];
  return meshFromOutlines({ vertices, indices: [0, 1, 2, 3, 4, 5, 6, 7], faceSizes: [4, 4] }, { agentRadius: 0.3 });
}

export const yardWith = (scene: Scene): Files => ({
  'yard.byway': yard().save(),
  'scene.json': JSON.stringify({ mesh: 'yard.byway', agents: [], ...scene }),
});

/** Square floors at some heights. */
export function floorsObj(size: number, ...heights: number[]): string {
  const floor = (y: number) =>
    `v 0 ${y} 0\nv 0 ${y} ${size}\nv ${size} ${y} ${size}\nv ${size} ${y} 0\nf -4 -3 -2 -1\n`;
  return `o floors\n${heights.map(floor).join('')}`;
}

const TRIANGLES = new Float32Array([0, 0, 0, 0, 0, 10, 10, 0, 10, 0, 0, 0, 10, 0, 10, 10, 0, 0]);
export const FLOOR_BUFFER = new Uint8Array(TRIANGLES.buffer);

/** A floor of 10 by 10, mirrored and stretched to 20 by 10. Its texture lies elsewhere. */
export function floorGltf(uri?: string): string {
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [
      { name: 'Old town.001', children: [1] },
      { mesh: 0, scale: [-2, 1, 1] },
    ],
    meshes: [{ name: 'slab', primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ name: 'Wet mud', pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'textures/floor.png' }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: 'VEC3', min: [0, 0, 0], max: [10, 0, 10] }],
    bufferViews: [{ buffer: 0, byteLength: FLOOR_BUFFER.length }],
    buffers: [{ uri, byteLength: FLOOR_BUFFER.length }],
  });
}

export function floorGlb(): Uint8Array {
  const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);
  const json = Buffer.from(floorGltf().padEnd(1024));
  const chunks = Buffer.concat([
    words(json.length),
    Buffer.from('JSON'),
    json,
    words(FLOOR_BUFFER.length),
    Buffer.from('BIN\0'),
    FLOOR_BUFFER,
  ]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + chunks.length), chunks]);
}

/** A floor of 20 by 10 metres, in decimetres. */
export const FLOOR_FBX = `; FBX 7.4.0 project file
FBXHeaderExtension:  {
\tFBXVersion: 7400
}
GlobalSettings:  {
\tProperties70:  {
\t\tP: "UnitScaleFactor", "double", "Number", "",10
\t}
}
Objects:  {
\tGeometry: 1, "Geometry::floor", "Mesh" {
\t\tVertices: *12 {
\t\t\ta: 0,0,0,0,0,100,200,0,100,200,0,0
\t\t}
\t\tPolygonVertexIndex: *4 {
\t\t\ta: 0,1,2,-4
\t\t}
\t}
\tModel: 2, "Model::floor", "Mesh" {
\t\tVersion: 232
\t}
}
Connections:  {
\tC: "OO",2,0
\tC: "OO",1,2
}
`;

/** 21 frames, half a second apart. One agent walks along z = 2; at frame 10 come an obstacle and a query. */
export function recordedFrames(description = 'patrol'): Uint8Array[] {
  const mesh = yard();
  const [crowd, recorder] = [new Crowd(mesh), new Recorder(mesh)];
  crowd.setGoal(crowd.addAgent([5, 0, 2], { speed: 1 }), [19, 0, 2]);
  return Array.from({ length: 21 }, (_, frame) => {
    if (frame === 10) {
      recorder.addPath(new Query(mesh).findPath([5, 0, 18], [15, 0, 18]), description);
      mesh.addObstacle({ kind: 'box', center: [16, 1, 10], size: [2, 2, 2] });
      mesh.commit();
    }
    if (frame) crowd.step(0.5);
    return recorder.endFrame(crowd.time, crowd);
  });
}
