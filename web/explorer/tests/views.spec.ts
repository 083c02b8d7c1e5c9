import { expect } from '@playwright/test';
import type { Vec3 } from 'byway';
import { floorsObj } from './files';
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
