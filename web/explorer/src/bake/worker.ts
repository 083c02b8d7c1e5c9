// Bakes one level, off the page's thread.
import { bake, init } from 'byway/full';
import { messageOf } from '../errors';
import type { BakeNews, BakeOrder } from './baker';

const report = (news: BakeNews) => postMessage(news);

async function run({ level, options, wantsIndex }: BakeOrder): Promise<void> {
  await init();
  let shown = 0;
  const progressFrom = (start: number) => (fraction: number) => {
    const done = start + fraction / (wantsIndex ? 2 : 1);
    if (done >= shown + 0.01) report({ progress: (shown = done) });
  };
  const began = performance.now();
  const mesh = bake(level, { ...options, onProgress: progressFrom(0) });
  const isEmpty = !mesh.info.polygonCount;
  if (wantsIndex && !isEmpty) mesh.buildIndex({ onProgress: progressFrom(0.5) });
  const milliseconds = performance.now() - began;
  if (isEmpty) report({ error: mesh.advice?.message ?? 'nothing is walkable' });
  else report({ baked: { bytes: mesh.save(), advice: mesh.advice?.message, milliseconds } });
}

addEventListener('message', ({ data }: MessageEvent<BakeOrder>) => {
  run(data).catch((error: unknown) => report({ error: messageOf(error) }));
});
