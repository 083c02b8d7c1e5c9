// Checks JSON values. A refusal names the field, as in "agents[3].goal must be [x, y, z]".
import type { Vec3 } from 'byway';
import { IGNORED } from './scene';

export interface Place {
  path: string;
  /** Collects the paths of fields that were ignored. */
  unknown: string[];
}

export type Check<T> = (value: unknown, at: Place) => T;
export type Checks<T> = { [Key in keyof T]?: Check<NonNullable<T[Key]>> };

export const within = (at: Place, key: string): Place => ({ ...at, path: at.path ? `${at.path}.${key}` : key });

export function refuse(at: Place, complaint: string): never {
  throw new Error(`${at.path || 'a scene'} ${complaint}`);
}

export function where<T>(wanted: string, test: (value: unknown) => boolean): Check<T> {
  return (value, at) => (test(value) ? (value as T) : refuse(at, `must be ${wanted}`));
}

export const numberThat = (wanted: string, test: (value: number) => boolean): Check<number> =>
  where(wanted, (value) => Number.isFinite(value) && test(value as number));

export const signed = numberThat('a number', () => true);
export const amount = numberThat('a number, 0 or more', (value) => value >= 0);
export const positive = numberThat('a number above 0', (value) => value > 0);
export const whole = numberThat('a whole number', Number.isSafeInteger);
export const wholeUpTo = (most: number): Check<number> =>
  numberThat(`a whole number from ${-most} to ${most}`, (value) => Number.isInteger(value) && Math.abs(value) <= most);
export const flag = where<boolean>('true or false', (value) => typeof value === 'boolean');
export const point = where<Vec3>('[x, y, z]', (v) => Array.isArray(v) && v.length === 3 && v.every(Number.isFinite));

export const oneOf = <T extends string>(...choices: T[]): Check<T> =>
  where(`one of ${choices.join(', ')}`, (value) => choices.includes(value as T));

export function listOf<T>(check: Check<T>, fewest = 0): Check<T[]> {
  return (value, at) => {
    if (!Array.isArray(value)) refuse(at, 'must be a list');
    if (value.length < fewest) refuse(at, `must be a list of ${fewest} or more`);
    return value.map((item, i) => check(item, { ...at, path: `${at.path}[${i}]` }));
  };
}

export function entriesOf(value: unknown, at: Place): [string, unknown][] {
  if (typeof value !== 'object' || !value || Array.isArray(value)) refuse(at, 'must be an object');
  return Object.entries(value);
}

/** A field that is null counts as absent. Those without a check are set aside, to be written back. */
export function objectOf<T>(checks: Checks<T>, required: (keyof T & string)[] = []): Check<T> {
  return (value, at) => {
    const object: Record<string, unknown> = {};
    const ignored: [string, unknown][] = [];
    for (const [key, field] of entriesOf(value, at)) {
      const check = Object.hasOwn(checks, key) ? checks[key as keyof T] : undefined;
      if (!check) ignored.push([key, field]);
      else if (field !== null) object[key] = check(field, within(at, key));
    }
    for (const key of required) if (!(key in object)) refuse(within(at, key), 'is missing');
    for (const [key] of ignored) at.unknown.push(within(at, key).path);
    return (ignored.length ? { ...object, [IGNORED]: Object.fromEntries(ignored) } : object) as T;
  };
}
