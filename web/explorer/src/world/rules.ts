import { FORBIDDEN, type Traversal } from 'byway';
import type { Rules } from '../scene/scene';

/** The library's form of some rules. Later ones go before earlier ones, and within each, `forbid` before `costs`. */
export function traversalOf(...all: Rules[]): Traversal | undefined {
  const costs = Object.fromEntries(
    all.flatMap((rules) => [
      ...Object.entries(rules.costs ?? {}),
      ...(rules.forbid ?? []).map((tag): [string, number] => [String(tag), FORBIDDEN]),
    ]),
  );
  const barredSteps = all.flatMap((rules) => rules.one_way ?? []).map(({ from, to }) => [to, from] as const);
  return Object.keys(costs).length || barredSteps.length ? { costs, barredSteps } : undefined;
}
