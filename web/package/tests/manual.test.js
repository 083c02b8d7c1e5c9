import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inRepository } from './support.js';

const pages = ['README.md', ...readdirSync(inRepository('docs')).map((name) => `docs/${name}`)];
const snippets = pages
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) => [...readFileSync(inRepository(page), 'utf8').matchAll(/^```js\n(.*?)^```/gms)])
  .map((match) => match[1]);

test('the snippets of the manual run, one after the other', async () => {
  const program = `
    const vertices = [-9, 0, -9, -9, 0, 9, 9, 0, 9, 9, 0, -9], indices = [0, 1, 2, 0, 2, 3];
    const level = { vertices, indices };
    let reports = 0;
    const isCancelled = () => ++reports < 0;
    ${snippets.join('\n').replaceAll("from 'byway'", `from '${import.meta.resolve('byway')}'`)}
    export { path, reports };`;
  const { path, reports } = await import(`data:text/javascript,${encodeURIComponent(program)}`);
  assert.equal(path.status, 'complete');
  assert.ok(reports > 0);
});
