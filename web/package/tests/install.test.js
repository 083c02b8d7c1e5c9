// The package as a user gets it: packed, and installed in an empty folder. It needs `web_twin` of the release build.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { inRepository } from './support.js';

const folder = mkdtempSync(join(tmpdir(), 'byway-'));
after(() => rmSync(folder, { recursive: true }));

// `npm test` passes its own workspace on in these.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name)));
/** @param {string} program @param {string[]} words */
const run = (program, ...words) => execFileSync(program, words, { cwd: folder, env, encoding: 'utf8' });

/** @param {string} script in the package @param {string[]} words */
function runInstalled(script, ...words) {
  copyFileSync(inRepository(`web/package/${script}`), join(folder, 'main.js'));
  return run(process.execPath, 'main.js', ...words);
}

writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
const archive = run('npm', 'pack', '--silent', '--ignore-scripts', inRepository('web/package')).trim();
run('npm', 'install', '--silent', '--offline', '--no-audit', `./${archive}`);

for (const [entry, ...words] of [['byway'], ['byway/full', 'full']]) {
  test(`${entry} bakes, finds a path and steps a crowd to the bits of the native build`, () => {
    const level = inRepository('demo/level.obj');
    const native = run(inRepository('build/tests/web_twin'), level, ...words);
    assert.match(native, /^(\d+\n){2}complete [\d.]+\n([\da-f]{16}\n){3}$/);
    assert.equal(runInstalled('tests/twin.js', level, ...words), native);
  });
}

test('the example runs', () => {
  assert.match(runInstalled('examples/first-program.js'), /^complete: 18\.\d+ m.*\narrived after/);
});

test('its types stand by themselves', () => {
  copyFileSync(inRepository('web/package/examples/first-program.js'), join(folder, 'typed.ts'));
  writeFileSync(join(folder, 'full.ts'), "export { bake, init, Mang, type Path } from 'byway/full';");
  const options = ['--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext'];
  assert.equal(run(inRepository('web/node_modules/.bin/tsc'), ...options, 'typed.ts', 'full.ts'), '');
});

for (const [name, limit] of Object.entries({ 'byway.wasm': 242_000, 'byway-full.wasm': 274_000 })) {
  test(`${name} does not grow past ${limit / 1000} KB gzipped`, () => {
    const size = gzipSync(readFileSync(join(folder, 'node_modules/byway/dist', name)), { level: 9 }).length;
    assert.ok(size <= limit, `it is ${size} bytes gzipped`);
  });
}
