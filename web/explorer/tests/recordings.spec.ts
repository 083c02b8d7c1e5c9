import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { expect } from '@playwright/test';
import { Recorder } from 'byway/full';
import { recordedFrames } from './files';
import { run } from './program';
import { serve } from './server';
import { test, User } from './user';

test('a recording plays on a timeline, with its edits, agents and queries', async ({ user }) => {
  const frame = user.page.locator('#frame');
  await user.open({ 'run.rec': Buffer.concat(recordedFrames('<i>patrol</i>')) });
  await expect(frame).not.toHaveText('1 / 21');
  await user.set('Timeline', 10);
  await expect(user.page.locator('#clock')).toHaveText('5.00 s');
  await expect(user.page.locator('#queries')).toContainText('Description: <i>patrol</i>');
  await user.press('Inspect');
  await user.click((await user.positions())[0][0], 2);
  await expect(user.fact('Agent', 'State')).toHaveText('moving');
  await user.sees('Agent', 'Destination', 19, 0, 2);
  await user.press('Ray');
  await user.click(16, 4);
  await user.hover(16, 16);
  await expect(user.fact('Result', 'Status')).toHaveText('blocked');
  await user.press('Back');
  await expect(user.fact('Result', 'Status')).toHaveText('clear');
  await expect(user.page.getByRole('button', { name: 'Obstacle' })).toBeDisabled();
  await user.press('Close');
  await expect(user.fact('Mesh', 'File')).toHaveText('yard.byway');
});

test('a custom query shows all that its game says of it, alone and as that of a picked agent', async ({ user }) => {
  await user.open({ 'custom.byrec': run('tests/web_recording', ['out']).out ?? '' });
  const corners = '(1.00, 0.00, 2.00) (5.00, 0.00, 2.00) (5.00, 0.00, 6.00) (1.00, 0.00, 6.00)';
  await expect(user.fact('Queries', '0')).toHaveText(
    `Path: none Query: custom 1030 Status: waiting Destination: 3.00, 0.00, 4.00 Bounds: within 2.50 of ${corners} Description: takes <b>cover</b>`,
  );
  await user.press('Inspect');
  await user.click(5, 10);
  await expect(user.page.locator('#agent dd')).toHaveText([
    'planning',
    '5.00, 0.00, 10.00',
    '0.00',
    '0.30',
    'none',
    'custom 1030',
    'looking round',
    '14.00, 0.00, 10.00',
    'within 2.50 of (12.00, 0.00, 8.00) (16.00, 0.00, 8.00) (16.00, 0.00, 12.00) (12.00, 0.00, 12.00)',
    'takes <b>cover</b>',
  ]);
  expect((await user.boxOf('sketch'))[1]).toEqual([18.5, 0, 14.5].map((value) => expect.closeTo(value)));
});

test('a recording plays on where its clock goes back', async ({ user }) => {
  const recorder = new Recorder(null);
  await user.open({ 'reloaded.byrec': Buffer.concat([5, 5.1, 0, 0.1].map((time) => recorder.endFrame(time))) });
  await expect(user.page.locator('#frame')).toHaveText('4 / 4');
});

test('a damaged recording keeps the frames before the damage', async ({ user }) => {
  const frames = recordedFrames();
  frames[5][frames[5].length - 20] ^= 1;
  await user.drop({ 'torn.rec': Buffer.concat(frames) });
  await expect(user.alert).toHaveText(/^torn\.rec/);
  await expect(user.page.locator('#frame')).toHaveText(/ \/ 5$/);
});

// One test, since each visit to the page takes seconds.
test('it opens on the demo, with a crowd walking, and follows a recording as that is written', async ({ browser }, {
  outputDir,
}) => {
  const [path, frames] = [`${outputDir}/live.byrec`, recordedFrames()];
  await mkdir(outputDir, { recursive: true });
  const server = await serve(path);
  try {
    const user = await User.visit(browser, server.url);
    const frame = user.page.locator('#frame');
    await expect(user.fact('Mesh', 'File')).toHaveText('level.byway');
    await user.sees('Crowd', 'Under way', 80);
    const first = await user.positions();
    await expect.poll(() => user.positions()).not.toEqual(first);
    await user.page.keyboard.press(' ');
    await expect(user.alert).toHaveText('Waiting for live.byrec');
    await writeFile(path, Buffer.concat([...frames.slice(0, 3), frames[3].subarray(0, 9)]));
    await expect(frame).toHaveText('3 / 3');
    await appendFile(path, Buffer.concat(frames.slice(3)).subarray(9));
    await expect(frame).toHaveText('21 / 21');
    await writeFile(path, Buffer.concat(frames.slice(0, 2)));
    await expect(frame).toHaveText('2 / 2');
    await user.page.close();
    expect(user.troubles).toEqual([]);
  } finally {
    server.stop();
  }
});

test('the server gives out the built page alone, to localhost alone', async ({ url }) => {
  const statusOf = (path: string, options = {}) =>
    new Promise((resolve, reject) => {
      request(url, { path, family: 4, ...options }, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end();
    });
  expect(await statusOf('/index.html')).toBe(200);
  for (const path of ['/serve.js', '/../serve.js', '/%2e%2e/serve.js', '/recording?from=0'])
    expect(await statusOf(path), path).toBe(404);
  expect(await statusOf('//')).toBe(404);
  expect(await statusOf('/', { method: 'POST' })).toBe(405);
  expect(await statusOf('/', { headers: { host: 'other.test' } })).toBe(403);
});
