import { FORBIDDEN, type Traversal } from 'byway';
import type { Rules } from '../scene/scene';

/** The library's form of some rules. A later cost replaces an earlier one, and what any forbids is forbidden. */
export function traversalOf(...all: Rules[]): Traversal | undefined {
  const costs = Object.fromEntries([
    ...all.flatMap((rules) => Object.entries(rules.costs ?? {})),
    ...all.flatMap((rules) => (rules.forbid ?? []).map((tag): [string, number] => [String(tag), FORBIDDEN])),
  ]);
  const barredSteps = all.flatMap((rules) => rules.one_way ?? []).map(({ from, to }) => [to, from] as const);
  return Object.keys(costs).length || barredSteps.length ? { costs, barredSteps } : undefined;
}
