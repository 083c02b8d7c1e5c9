import { refuse } from './errors.js';
import { c, withCallback } from './runtime.js';

/** Told how far a long call has come, from 0 to 1. Returning `false` cancels it, and so does throwing. */
export type OnProgress = (fraction: number) => unknown;

/** @internal Runs `body` with the bw_progress at `progress` reporting to the user. */
export function withProgress<T>(
  progress: number,
  onProgress: OnProgress | undefined,
  body: () => T,
  discard?: (result: T) => void,
): T {
  if (onProgress === undefined) return body();
  if (typeof onProgress !== 'function') refuse('onProgress', 'a function');
  const run = (callback: number) => {
    c.bwjs_set_progress(progress, callback);
    return body();
  };
  return withCallback((fraction) => +(onProgress(fraction) !== false), run, discard);
}
