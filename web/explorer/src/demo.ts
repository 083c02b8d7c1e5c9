import levelText from '../../../demo/level.obj?raw';
import sceneText from '../../../demo/scene.json?raw';
import { objLevel } from './files/level';
import { readScene } from './scene/read';
import type { BakePanel } from './ui/bake-panel';

/** Bakes the demo level, and has its crowd walk back and forth. */
export async function openDemo(baking: BakePanel): Promise<void> {
  const level = objLevel('level.obj', new TextEncoder().encode(levelText));
  const world = await baking.open([level], { ...readScene(new TextEncoder().encode(sceneText)).scene, dt: 0.02 });
  if (world) world.patrols = true;
}
