// Decides what dropped files are. Nothing takes the place of the present work until it has loaded whole.
import { formatOf } from 'byway';
import type { App } from '../app';
import { blame, messageOf } from '../errors';
import { Playback } from '../replay/playback';
import { readScene } from '../scene/read';
import type { Scene } from '../scene/scene';
import { type Ground, planeFor } from '../world/ground';
import { World } from '../world/world';
import { baseName, extensionOf, LEVEL_EXTENSIONS, type LevelFile, readLevel } from './level';

export interface Opening {
  /** An OBJ file can be either. */
  objIs: 'level' | 'navmesh';
  bake: (levels: LevelFile[]) => Promise<unknown>;
}

const bytesOf = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

async function groundFor(app: App, scene: Scene, files: File[]): Promise<Ground> {
  if (!scene.mesh) return planeFor(scene);
  const name = baseName(scene.mesh);
  const file = files.find((other) => other.name === name);
  if (file) return { name, bytes: await bytesOf(file) };
  if (name === app.world.name) return app.world.ground;
  throw new Error(`it needs the mesh ${name}; open that first, or both together`);
}

async function openScene(app: App, file: File, files: File[]): Promise<void> {
  const { scene, unknown } = readScene(await bytesOf(file));
  if (scene.agents ?? scene.mesh) {
    const ground = await groundFor(app, scene, files);
    app.setWorld(new World(ground, scene), ground === app.world.ground ? app.level : []);
  } else app.setWorld(app.world.under(scene), app.level);
  if (unknown.length)
    app.tell(`${file.name}: ignored ${unknown.slice(0, 5).join(', ')}${unknown.length > 5 ? ' and more' : ''}`);
}

async function openMesh(app: App, file: File): Promise<void> {
  const world = new World({ name: file.name, bytes: await bytesOf(file) }, {});
  if (!world.mesh.info.polygonCount) {
    world.destroy();
    throw new Error('it has no polygons');
  }
  app.setWorld(world, []);
}

async function openRecording(app: App, file: File): Promise<void> {
  const playback = new Playback(file.name);
  try {
    playback.append(await bytesOf(file));
    if (!playback.frameCount) throw new Error('it has no whole frame of a recording');
  } catch (cause) {
    if (playback.isReady || extensionOf(file.name) === 'byrec') throw cause;
    const kinds = `a level (${LEVEL_EXTENSIONS.join(', ')}), a navmesh or a scene`;
    throw new Error(`its extension is not that of ${kinds}, and ${messageOf(cause)}`, { cause });
  } finally {
    // The frames before a damaged one are still worth seeing.
    if (playback.isReady) app.setPlayback(playback);
    else playback.destroy();
  }
}

export async function openFiles(app: App, files: File[], { objIs, bake }: Opening): Promise<void> {
  const sceneFile = files.find(({ name }) => extensionOf(name) === 'json');
  const levels = files.filter(
    ({ name }) => LEVEL_EXTENSIONS.includes(extensionOf(name)) && (objIs === 'level' || formatOf(name) !== 'obj'),
  );
  if (!sceneFile && levels.length) {
    await bake(await Promise.all(levels.map((level) => readLevel(level, files))));
    return;
  }
  const file = sceneFile ?? files.at(0);
  if (!file) return;
  try {
    if (sceneFile) await openScene(app, file, files);
    else await (formatOf(file.name) === 'unknown' ? openRecording : openMesh)(app, file);
  } catch (error) {
    throw blame(file.name, error);
  }
  if (!sceneFile && files.length > 1)
    app.tell(`Only ${file.name} was opened: one navmesh or recording is shown at a time`);
}
