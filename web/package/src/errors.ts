import type { Status } from './generated/c.js';

/** The library's statuses, and two for calls that would be unsafe: on what is destroyed, or from a callback. */
export type ErrorCode = Exclude<Status, 'ok'> | 'destroyed' | 'busy';

/** What a call throws when it fails. The call has then changed nothing, unless it says otherwise. */
export class BywayError extends Error {
  override readonly name = 'BywayError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** In the text that was being read, from 1. */
    readonly line?: number,
    /** The one at fault in the geometry that was given, from 0. */
    readonly face?: number,
  ) {
    super(message);
  }
}

/** @internal */
export function refuse(name: string, wanted: string): never {
  throw new BywayError('argument', `\`${name}\` must be ${wanted}`);
}
