// The programs of the native build, which `make test-explorer` makes.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Files } from './files';

/** Runs one in a folder with these files, and gives the file that it writes as `out`, or else its complaint. */
export function run(program: string, words: string[], files: Files = {}): { out?: Buffer; complaint: string } {
  const cwd = mkdtempSync(join(tmpdir(), 'byway-'));
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
    const { error, status, stderr } = spawnSync(join(import.meta.dirname, '../../../build', program), words, { cwd });
    if (error) throw error;
    return { out: status === 0 ? readFileSync(join(cwd, 'out')) : undefined, complaint: String(stderr) };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
