import { expect } from '@playwright/test';
import { loadMesh } from 'byway';
import { type Files, FLOOR_BUFFER, FLOOR_FBX, floorGlb, floorGltf, floorsObj } from './files';
import { test, type User } from './user';

const areaOf = async (user: User) => Number(await user.fact('Mesh', 'Area').textContent());

test('glTF, GLB and FBX levels are baked', async ({ user }) => {
  for (const files of [
    { 'a.gltf': floorGltf('a.bin'), 'a.bin': FLOOR_BUFFER },
    { 'b.glb': floorGlb() },
    { 'c.fbx': FLOOR_FBX },
  ] as Files[]) {
    await user.open(files);
    await expect(user.fact('Mesh', 'File')).toHaveText(`${Object.keys(files)[0][0]}.byway`);
    expect(await areaOf(user)).toBeGreaterThan(18.5 * 8.5);
    expect(await areaOf(user)).toBeLessThan(19.5 * 9.5);
  }
});

test('baking again takes the settings, and keeps the agents', async ({ user }) => {
  await user.open({ 'floor.obj': floorsObj(20, 0) });
  await user.press('Agent');
  await user.click(10, 10);
  await user.set('Agent radius', 2);
  await user.set('Tags by name', 'floors=7');
  await user.press('Bake');
  await expect.poll(() => areaOf(user)).toBeLessThanOrEqual(16 * 16);
  await user.sees('Crowd', 'Agents', 1);
  await user.press('Nearest');
  await user.hover(12, 12);
  await user.sees('Result', 'Tag', 7);
  await user.set('Agent radius', 0.3);
  await user.set('Tags by name', '');
});

test('tags go by material, then by mesh, then by node, as in the program', async ({ user }) => {
  await user.set('Tags by name', 'swamp=4');
  await user.drop({ 'tagged.glb': floorGlb() });
  await expect(user.alert).toHaveText(/"swamp" matches no .* Wet mud; slab; Old town\.001$/);
  for (const [i, rules] of ['Old town.001=1', 'slab=2; Old*=1', 's*b=2; *et*u*=3; Wet mud=4'].entries()) {
    await user.set('Tags by name', rules);
    await user.open({ 'tagged.glb': floorGlb() });
    expect(await user.page.evaluate(() => explorer.app.world.query.nearestPoint([-5, 0, 5]).tag)).toBe(i + 1);
  }
  await user.set('Tags by name', '');
});

test('after a level has failed, the one before can still be baked again', async ({ user }) => {
  await user.open({ 'floor.obj': floorsObj(20, 0) });
  await user.press('Agent');
  await user.click(10, 10);
  await user.drop({ 'speck.obj': floorsObj(0.1, 0) });
  await expect(user.alert).toHaveText(/^speck\.obj/);
  await user.press('Back to floor.obj');
  await user.press('Bake');
  await expect(user.page.locator('#baked')).toHaveText(/^floor\.obj: \d+ ms$/);
  await user.sees('Crowd', 'Agents', 1);
});

test('a level with Z up gets advice, and then bakes', async ({ user }) => {
  await user.drop({ 'tipped.obj': 'v 0 0 0\nv 20 0 0\nv 20 20 0\nv 0 20 0\nf 1 2 3 4\n' });
  await expect(user.alert).toHaveText(/^tipped\.obj: .*Z/);
  await expect(user.fact('Mesh', 'File')).toHaveText('yard.byway');
  await user.set('Up axis', 'z');
  await user.press('Bake');
  await expect(user.fact('Mesh', 'File')).toHaveText('tipped.byway');
  await user.set('Up axis', 'y');
});

test('a long bake shows progress, and can be cancelled', async ({ user }) => {
  await user.drop({ 'vast.obj': floorsObj(1500, 0, 4, 8) });
  await user.page.waitForFunction(() => {
    const bar = document.querySelector('progress');
    return bar && !bar.parentElement?.hidden && bar.value > 0;
  });
  await user.press('Cancel');
  await expect(user.alert).toHaveText('The bake was cancelled');
  await expect(user.page.getByRole('progressbar')).toBeHidden();
  await expect(user.fact('Mesh', 'File')).toHaveText('yard.byway');
});

test('a bake keeps what can be reached, and builds the index', async ({ user }) => {
  await user.set('Reachable from', '10, 5, 10');
  await user.set('Build the path index', true);
  await user.open({ 'floors.obj': floorsObj(20, 0, 5) });
  const { info } = loadMesh((await user.save('.byway'))['floors.byway']);
  expect([info.islandCount, info.low[1], info.indexBytes > 0]).toEqual([1, expect.closeTo(5), true]);
  await user.set('Reachable from', '');
  await user.set('Build the path index', false);
});
