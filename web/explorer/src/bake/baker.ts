import type { BakeOptions, Geometry } from 'byway';

export interface BakeOrder {
  level: Geometry[];
  options: Omit<BakeOptions, 'onProgress'>;
  wantsIndex: boolean;
}

export interface Baked {
  bytes: Uint8Array;
  advice: string | undefined;
  milliseconds: number;
}

export type BakeNews = { progress: number } | { error: string } | { baked: Baked };

/** Gives nothing if it is cancelled. Each bake has its own worker, whose end also frees its memory. */
export function bakeInWorker(
  order: BakeOrder,
  onProgress: (fraction: number) => void,
  signal: AbortSignal,
): Promise<Baked | undefined> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  return new Promise<Baked | undefined>((resolve, reject) => {
    signal.addEventListener('abort', () => resolve(undefined));
    worker.addEventListener('error', () => reject(new Error('the worker that bakes could not run')));
    worker.addEventListener('message', ({ data }: MessageEvent<BakeNews>) => {
      if ('progress' in data) onProgress(data.progress);
      else if ('error' in data) reject(new Error(data.error));
      else resolve(data.baked);
    });
    worker.postMessage(order);
  }).finally(() => worker.terminate());
}
