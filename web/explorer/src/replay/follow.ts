// Follows the recording that the page's server was told of, while it is being written.
import type { App } from '../app';
import { blame } from '../errors';
import { Playback } from './playback';

const POLL_MILLISECONDS = 200;
// So many bytes are asked for twice. If they differ, the game has begun its file anew.
const OVERLAP = 4096;

async function bytesFrom(offset: number): Promise<Uint8Array> {
  const response = await fetch(`recording?from=${offset}`, { cache: 'no-store' });
  if (!response.ok) throw new Error(await response.text());
  return new Uint8Array(await response.arrayBuffer());
}

/** Returns when the user has closed it, or opened something else. */
export async function follow(app: App, name: string): Promise<void> {
  let playback = new Playback(name, true);
  let offset = 0;
  let tail: Uint8Array = new Uint8Array(0);
  app.tell(`Waiting for ${name}`);
  try {
    for (;;) {
      const bytes = await bytesFrom(offset - tail.length);
      if (playback.isDestroyed) return;
      if (!tail.every((byte, i) => byte === bytes[i])) {
        if (playback !== app.playback) playback.destroy();
        [playback, offset, tail] = [new Playback(name, true), 0, new Uint8Array(0)];
      } else if (bytes.length > tail.length) {
        offset += bytes.length - tail.length;
        try {
          playback.append(bytes.subarray(tail.length));
        } finally {
          if (playback.isReady && playback !== app.playback) app.setPlayback(playback);
          app.changed();
        }
        tail = bytes.slice(-OVERLAP);
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
  } catch (error) {
    throw blame(`No longer following ${name}`, error);
  }
}
