import { expect } from '@playwright/test';
import type { Vec3 } from 'byway';
import { floorsObj } from './files';
import { run } from './program';
import { test, type User } from './user';

/** What the canvas holds in the pixel of a point; or, without one, a digest of all of it. */
function seen(user: User, point?: Vec3): Promise<number[]> {
  return user.page.evaluate((point) => {
    const { stage } = explorer;
    stage.render();
    const { width, height } = stage.canvas;
    const copy = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    if (!copy) throw new Error('no canvas');
    copy.drawImage(stage.canvas, 0, 0);
    if (!point) return [copy.getImageData(0, 0, width, height).data.reduce((sum, byte) => (sum * 31 + byte) | 0, 0)];
    const [[x, y], box] = [stage.pixelOf(point), stage.canvas.getBoundingClientRect()];
    return [
      ...copy.getImageData(((x - box.left) * width) / box.width, ((y - box.top) * height) / box.height, 1, 1).data,
    ];
  }, point);
}

test('each layer changes the picture', async ({ user }) => {
  await user.openYard({
    agents: [
      { position: [5, 0, 10], goal: [15, 0, 10] },
      { position: [15, 0, 3], goal: [4, 0, 3] },
    ],
    volumes: [{ shape: 'box', center: [16, 0, 16], size: [2, 2, 2], tag: 3 }],
    links: [{ from: [2, 0, 18], to: [6, 0, 18] }],
  });
  await user.skip(20);
  const usual = await seen(user);
  const toggles = [
    'Grid',
    'Polygons',
    'Walls',
    'Obstacles',
    'Links',
    'Agents',
    'Paths',
    'Velocities',
    'Queries',
    'Red Voronoi',
    'Black Voronoi',
  ];
  for (const name of toggles) {
    const box = user.page.getByRole('checkbox', { name, exact: true });
    await box.dispatchEvent('click');
    await user.settle();
    expect(await seen(user), name).not.toEqual(usual);
    await box.dispatchEvent('click');
  }
  for (const fill of ['ground', 'tiles', 'islands', 'none']) {
    await user.set('Fill', fill);
    expect(await seen(user), fill).not.toEqual(usual);
  }
  await user.set('Fill', 'tags');
  expect(await seen(user)).toEqual(usual);
});

test("the Voronoi graph stays within the walls, and is the crowd's own if that plans on one", async ({ user }) => {
  const note = user.page.locator('#voronoi');
  await user.openYard({ agents: [{ position: [0.01, 0, 10.3], goal: [15, 0, 10], radius: 0.3 }] });
  await user.set('Red Voronoi', true);
  await user.set('Black Voronoi', true);
  await expect(note).toHaveText(/built for show/);
  expect((await user.boxOf('red'))[0][0]).toBeCloseTo(0);
  await user.set('Plan round other agents', true);
  await user.skip(10);
  await expect(note).toHaveText(/the crowd's own/);
  // It has not heard of this one yet.
  await user.press('Agent');
  await user.click(5, 5);
  await expect(note).toHaveText(/built for show/);
  await user.skip(10);
  await expect(note).toHaveText(/the crowd's own/);
  await user.set('Red Voronoi', false);
  await user.set('Black Voronoi', false);
  await expect(note).toBeEmpty();
});

test('paths go over a hill, live and recorded', async ({ user }) => {
  const files = {
    'hill.txt': '0 0 0 0 0 4 8 3 4 8 3 0 16 0 4 16 0 0\n0 1 2 3 3 2 4 5\n4 4',
    'hill.json': JSON.stringify({
      mesh: 'hill.txt',
      duration: 0.05,
      agents: [{ position: [0.5, 0.2, 2], goal: [16, 0, 2], speed: 0.01 }],
    }),
  };
  const recording = run('byway', ['simulate', 'hill.json', '--record', 'out'], files).out ?? '';
  for (const opened of [files, { 'hill.byrec': recording }]) {
    await user.open(opened);
    await user.skip(1);
    await user.page.keyboard.press('Control+a');
    await user.settle();
    for (const layer of ['paths', 'sketch'] as const) expect((await user.boxOf(layer))[1][1], layer).toBeCloseTo(3);
  }
});

test('colours are set, with their opacity', async ({ user }) => {
  await user.set('Colour of ground', '#ff0000');
  await user.set('Opacity of ground', 255);
  expect(await seen(user, [15.5, 0, 9.5])).toEqual([255, 0, 0, 255]);
  await user.press('Reset colours');
  expect((await seen(user, [15.5, 0, 9.5]))[3]).toBeLessThan(200);
});

test('the cut lays a lower floor bare', async ({ user }) => {
  await user.open({ 'floors.obj': floorsObj(20, 0, 5) });
  await user.press('Nearest');
  await user.hover(10, 10);
  await user.sees('Result', 'Point', 10, 5, 10);
  await user.set('Cut', 500);
  await user.sees('Result', 'Point', 10, 0, 10);
  await user.press('3D');
  const cut = await seen(user, [10, 2.4, 1]);
  await user.set('Cut', 1000);
  expect(await seen(user, [10, 2.4, 1])).not.toEqual(cut);
});

test('a ceiling hides its room only with back faces shown', async ({ user }) => {
  await user.open({ 'room.obj': `${floorsObj(20, 0)}v 0 5 0\nv 20 5 0\nv 20 5 20\nv 0 5 20\nf -4 -3 -2 -1\n` });
  const blueness = async () => seen(user, [8.5, 0, 11.5]).then(([red, , blue]) => blue - red);
  expect(await blueness()).toBeGreaterThan(40);
  await user.set('Back faces', true);
  expect(await blueness()).toBeLessThan(20);
  await user.set('Back faces', false);
});

test('the view fits the detail on a vast plane, and then the selected agent', async ({ user }) => {
  const pixelSize = () => user.page.evaluate(() => explorer.stage.pixelSize([0, 0, 0]));
  const pebble = (at: number) => `v ${at} 0 ${at}\nv ${at} 0 ${at + 0.1}\nv ${at + 0.1} 0 ${at}\nf -3 -2 -1\n`;
  await user.open({ 'town.obj': floorsObj(150, 0) + (pebble(0) + pebble(30)).repeat(150) });
  const first = await pixelSize();
  expect(first * 640).toBeLessThan(50);
  await user.press('Agent');
  await user.click(20, 20);
  await user.page.keyboard.press('Control+a');
  await user.press('Fit');
  expect(await pixelSize()).toBeLessThan(0.6 * first);
});

test('an obstacle that moves is drawn anew in each step, but the ground is not', async ({ user }) => {
  await user.openYard({ obstacles: [{ shape: 'box', center: [3, 1, 2], size: [2, 2, 2], velocity: [1, 0, 0] }] });
  const ground = () => user.page.evaluate(() => explorer.picture.sheets.fill.object.geometry.id);
  const first = await ground();
  await user.skip(20);
  expect([(await user.boxOf('stamps'))[0][0], await ground()]).toEqual([expect.closeTo(3), first]);
});

test('the views orbit, pan, zoom and fit', async ({ user }) => {
  const edge = async () => {
    const [[x0, y0], [x1, y1]] = [await user.pixelOf([0, 0, 20]), await user.pixelOf([20, 0, 20])];
    return { x: Math.round(x0), length: Math.round(Math.hypot(x1 - x0, y1 - y0)), slope: Math.round(y1 - y0) + 0 };
  };
  await user.press('Inspect');
  const first = await edge();
  await user.drag(10, 10, 15, 10);
  expect(await edge()).toEqual({ ...first, x: expect.closeTo(first.x + first.length / 4, -1) });
  await user.page.mouse.wheel(0, -300);
  await expect.poll(async () => (await edge()).length).toBeGreaterThan(first.length);
  await user.press('Fit');
  expect(await edge()).toEqual(first);
  await user.press('3D');
  const { slope } = await edge();
  await user.drag(10, 10, 15, 10);
  expect(Math.abs((await edge()).slope - slope)).toBeGreaterThan(20);
});
