// What a debugger shows of a query.
import * as C from './generated/c.js';
import { heap, word } from './runtime.js';
import { take } from './structs.js';
import { readText, type Vec3 } from './values.js';

/** One of the library's, or the number of a game's own. */
export type QueryType = C.RequestType | number;

export interface QueryInfo {
  type: QueryType;
  status: string;
  description: string;
  destination: Vec3 | undefined;
  /** That the search keeps to. */
  bounds: C.RequestBounds | undefined;
}

/** @internal */
export const textAt = (pointer: number): string => (word(pointer) ? readText(heap(), word(pointer)) : '');

/** @internal */
export function infoOf(query: C.RecordedQuery, status: string, description: string): QueryInfo {
  return {
    type: C.RequestType.at(query.type) ?? query.type,
    status,
    description,
    destination: query.hasDestination ? query.destination : undefined,
    bounds: query.hasBounds ? query.bounds : undefined,
  };
}

/** @internal */
export function takeRequestInfo(address: number): QueryInfo {
  const info = take(C.RequestInfo, address);
  return infoOf(info, textAt(address + C.RequestInfo.at.status), info.description);
}
