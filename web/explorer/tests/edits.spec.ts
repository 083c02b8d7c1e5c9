import { expect } from '@playwright/test';
import { test } from './user';

test('an obstacle is placed, moved and removed', async ({ user }) => {
  await user.press('Obstacle');
  await user.click(15, 10);
  await user.press('Ray');
  await user.click(15, 2);
  await user.hover(15, 18);
  await user.sees('Result', 'End', 15, 0, 8.7);
  await user.press('Obstacle');
  await user.drag(15, 10, 15, 14);
  await user.press('Ray');
  await user.hover(15, 18);
  await user.sees('Result', 'End', 15, 0, 12.7);
  await user.press('Obstacle');
  await user.withShift(() => user.click(15, 14));
  await user.measures([15, 2], [15, 18], 16);
});

test('a volume is placed, priced, forbidden, moved and removed', async ({ user }) => {
  await user.press('Volume');
  await user.click(15, 10);
  await user.set('Cost of the tag', 3);
  await user.measures([15, 9], [15, 11], 2);
  await user.sees('Result', 'Cost', 6);
  await user.press('Volume');
  await user.set('The tag is forbidden', true);
  await user.measures([15, 6], [15, 14], 4 + 2 * Math.hypot(2, 2));
  await user.press('Volume');
  await user.drag(15, 10, 6, 10);
  await user.press('Nearest');
  await user.hover(6, 10);
  await user.sees('Result', 'Tag', 1);
  await user.press('Volume');
  await user.withShift(() => user.click(6, 10));
  await user.measures([6, 6], [6, 14], 8);
});

test('a link is placed, moved and removed', async ({ user }) => {
  await user.press('Link');
  await user.click(8, 10);
  await user.click(12, 10);
  await user.measures([5, 10], [15, 10], 10);
  await user.sees('Result', 'Links', 1);
  await user.press('Link');
  await user.drag(12, 10, 12, 13);
  await user.measures([5, 10], [15, 13], 3 + 5 + 3);
  await user.press('Link');
  await user.withShift(() => user.click(8, 10));
  await user.measures([5, 10], [15, 10], 2 * Math.hypot(4, 5) + 2);
  await expect(user.fact('Result', 'Links')).toHaveCount(0);
});
