import type { Mesh } from 'byway';
import { writeScene } from '../scene/scene';
import { stemOf } from '../world/ground';
import type { World } from '../world/world';

export const MESH_FORMATS = ['byway', 'obj', 'txt', 'bin'] as const;

function download(name: string, content: Uint8Array | string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content as BlobPart]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function saveMesh(mesh: Mesh, name: string, format: (typeof MESH_FORMATS)[number]): void {
  download(`${stemOf(name)}.${format}`, mesh.save(format));
}

/** The scene, and the mesh that it names. */
export function saveScene(world: World): void {
  const scene = world.toScene();
  download(`${stemOf(world.name)}.json`, writeScene(scene));
  if (scene.mesh) download(scene.mesh, world.bareGround().bytes);
}
