import { spawn } from 'node:child_process';
import { join } from 'node:path';

export interface Server {
  url: string;
  stop: () => void;
}

/** Starts serve.js on a free port. */
export function serve(...words: string[]): Promise<Server> {
  const child = spawn(process.execPath, [join(import.meta.dirname, '../serve.js'), '--port', '0', ...words], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return new Promise((resolve, reject) => {
    child.stdout.once('data', (line) =>
      resolve({ url: /http\S+/.exec(String(line))?.[0] ?? '', stop: () => child.kill() }),
    );
    child.once('exit', () => reject(new Error('the server has ended')));
  });
}
