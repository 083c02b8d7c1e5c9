import { expect } from '@playwright/test';
import type { Vec3 } from 'byway';
import { distance } from '../src/vectors';
import { test } from './user';

const standing = (...zs: number[]) => zs.map((z) => ({ position: [5, 0, z] as Vec3 }));

test('agents are added, sent and deleted by the three buttons', async ({ user }) => {
  await user.press('Agent');
  await user.click(5, 5);
  await user.click(15, 10, 'right');
  await user.click(5, 15);
  await user.skip(400);
  await user.sees('Crowd', 'Arrived', 2);
  for (const position of await user.positions()) expect(distance(position, [15, 0, 10])).toBeLessThan(1.5);
  await user.click(6, 10);
  await user.withShift(() => user.click(6, 10));
  await user.sees('Crowd', 'Agents', 2);
  await user.click(5, 5, 'middle');
  await user.sees('Crowd', 'Agents', 1);
});

test('the brush paints agents on its own side of a wall, and wipes them off', async ({ user }) => {
  await user.press('Brush');
  await user.set('Brush radius', 3);
  await user.drag(8.8, 9, 8.8, 11);
  const painted = await user.positions();
  expect(painted.length).toBeGreaterThan(12);
  for (const [i, position] of painted.entries()) {
    expect(position[0]).toBeLessThanOrEqual(9);
    expect(painted.slice(0, i).filter((other) => distance(position, other) < 0.6)).toEqual([]);
  }
  await user.withShift(() => user.drag(8.8, 8, 8.8, 12));
  await user.sees('Crowd', 'Agents', 0);
});

test('only the selected are sent, and deleted', async ({ user }) => {
  await user.openYard({ agents: standing(4, 6, 16) });
  await user.press('Select');
  await user.drag(4, 3, 7, 8);
  await expect(user.page.locator('#agent h2')).toHaveText('2 agents');
  await user.press('Send');
  await user.click(15, 3);
  await user.skip(300);
  expect((await user.positions()).map(([x]) => x > 13)).toEqual([true, true, false]);
  await user.page.keyboard.press('Delete');
  await user.sees('Crowd', 'Agents', 1);
});

test('all are sent as a flock', async ({ user }) => {
  await user.openYard({ agents: standing(8, 9, 10, 11, 12) });
  await user.page.keyboard.press('Control+a');
  await user.press('Send');
  await user.set('Travel as', 'flock');
  await user.click(16, 10);
  const flocks = await user.page.evaluate(() =>
    [...explorer.app.selection].map((id) => explorer.app.world.roster.crowd.flockOf(id)),
  );
  expect(flocks).toEqual(Array(5).fill(flocks[0] || NaN));
  await user.skip(600);
  await user.sees('Crowd', 'Arrived', 5);
  await user.set('Travel as', 'individuals');
});

test('a picked agent shows its state, path and query', async ({ user }) => {
  await user.openYard({ agents: [{ position: [5, 0, 10], goal: [15, 0, 10], speed: 0.01 }] });
  await user.skip(2);
  await user.press('Inspect');
  await user.click(5, 10);
  await expect(user.fact('Agent', 'State')).toHaveText('moving');
  await expect(user.fact('Agent', 'Query')).toHaveText('path');
  await expect(user.fact('Agent', 'Status')).toHaveText('complete');
  await expect(user.fact('Agent', 'Path')).toHaveText(/^14\.8\d long, 4 points$/);
  await user.sees('Agent', 'Destination', 15, 0, 10);
  await user.click(15, 3);
  await expect(user.page.locator('#agent')).toBeHidden();
});

test('pause, step, speed and restart', async ({ user }) => {
  await user.openYard({ dt: 0.25, agents: [{ position: [5, 0, 2], goal: [19, 0, 2] }] });
  const clock = user.page.locator('#clock');
  await user.press('Step');
  await user.page.keyboard.press('.');
  await expect(clock).toHaveText('0.50 s');
  await user.set('Rate', '8');
  const began = Date.now();
  await user.press('Play');
  await user.sees('Crowd', 'Arrived', 1);
  await user.press('Pause');
  // At the usual rate, its time could not have run ahead of ours.
  expect(parseFloat(await clock.innerText()) - 0.5).toBeGreaterThan((Date.now() - began) / 1000);
  await user.set('Rate', '1');
  await user.press('Restart');
  await expect(clock).toHaveText('0.00 s');
  expect(await user.positions()).toEqual([[5, 0, 2]]);
});

test('agents plan round each other, and walk back, on request', async ({ user }) => {
  await user.openYard({ agents: [{ position: [5, 0, 2], goal: [15, 0, 2] }] });
  await user.press('Inspect');
  await user.click(5, 2);
  await user.set('Plan round other agents', true);
  await user.set('Walk back and forth', true);
  await user.skip(200);
  await expect(user.fact('Agent', 'Query')).toHaveText('among agents');
  await user.sees('Agent', 'Destination', 5, 0, 2);
});
