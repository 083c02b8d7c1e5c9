import { expect } from '@playwright/test';
import { test } from './user';

test('the path follows the cursor, with its length and time', async ({ user }) => {
  const roundTheWall = 2 * Math.hypot(4, 5) + 2;
  await user.measures([5, 10], [15, 10], roundTheWall);
  await user.sees('Result', 'Time to walk', roundTheWall / 1.4);
  await user.hover(5, 17);
  await user.sees('Result', 'Length', 7);
  await user.withShift(() => user.click(5, 13));
  await user.hover(15, 15);
  await user.sees('Result', 'Length', 3);
});

test('the nearest point and the nearest wall', async ({ user }) => {
  await user.press('Nearest');
  await user.hover(9.5, 10);
  await user.sees('Result', 'Point', 9, 0, 10);
  await user.sees('Result', 'Distance', 0.5);
  await user.hover(14, 10);
  await user.sees('Result', 'To the wall', 3);
});

test('a ray stops at the first wall', async ({ user }) => {
  await user.press('Ray');
  await user.click(5, 10);
  await user.hover(15, 10);
  await expect(user.fact('Result', 'Status')).toHaveText('blocked');
  await user.sees('Result', 'End', 9, 0, 10);
  await user.hover(5, 3);
  await expect(user.fact('Result', 'Status')).toHaveText('clear');
});

test('the best vertex is judged by its path', async ({ user }) => {
  await user.press('Best vertex');
  await user.click(12, 10);
  await user.click(8, 17);
  await user.hover(8, 10);
  await user.sees('Result', 'Vertex', 8, 0, 17);
  await user.set('Best is', 'dearest');
  await user.sees('Result', 'Vertex', 12, 0, 10);
  await user.withShift(() => user.click(12, 10));
  await user.hover(8, 10);
  await user.sees('Result', 'Vertex', 8, 0, 17);
  await user.set('Best is', 'cheapest');
});

test('a larger agent keeps further from the walls', async ({ user }) => {
  await user.measures([5, 4.5], [15, 4.5], 10);
  await user.set('Ground for radius', 2.3);
  expect(Number(await user.fact('Result', 'Length').textContent())).toBeGreaterThan(10.4);
  await user.set('Ground for radius', 0);
});
