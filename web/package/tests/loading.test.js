import * as byway from 'byway';
import * as full from 'byway/full';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { Worker } from 'node:worker_threads';

const path = fileURLToPath(import.meta.resolve('byway/byway.wasm'));
const floor = { vertices: [0, 0, 0, 0, 0, 9, 9, 0, 0], indices: [0, 1, 2] };
/** @param {RegExp} message */
const refusal = (message) => ({ name: 'BywayError', code: 'system', message });

// In order: the module is loaded only once.
test('loading says what is wrong, and can be tried again', async () => {
  assert.throws(() => byway.bake(floor), refusal(/await init/));
  await assert.rejects(byway.init(`${path}.lost`), refusal(/wasm\.lost cannot be loaded/));
  await assert.rejects(byway.init(Promise.resolve(new Response('', { status: 404 }))), refusal(/404/));
  await assert.rejects(byway.init(new Response('<!doctype html>')), refusal(/bundler/));
  const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const other = readFileSync(path);
  other.write('9', other.indexOf(version));
  await assert.rejects(byway.init(other), refusal(/not that of Byway/));
  await byway.init(path);
  assert.equal(byway.version(), version);
});

test('what needs the full module says so', async () => {
  const mesh = byway.bake(floor);
  assert.throws(() => new byway.Crowd(mesh).setProfile(0, { amongAgents: true }), refusal(/byway\/full/));
  assert.throws(() => full.drawMesh(mesh), refusal(/byway\/full/));
  await assert.rejects(full.init(), refusal(/byway\/full/));
});

test('a mesh comes from a worker, or from a sandbox, as bytes', async () => {
  const program = `
    import { parentPort, workerData } from 'node:worker_threads';
    import { bake, init } from '${import.meta.resolve('byway')}';
    await init();
    const bytes = bake(workerData).save();
    parentPort.postMessage(bytes, [bytes.buffer]);`;
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(program)}`), { workerData: floor });
  const [bytes] = await once(worker, 'message');
  const foreign = runInNewContext('Uint8Array.from(bytes)', { bytes });
  for (const each of [bytes, foreign, foreign.buffer])
    assert.deepEqual(byway.loadMesh(each).info, byway.bake(floor).info);
});
