// What a debugger shows of a query.
import * as C from './generated/c.js';
import { heap, word } from './runtime.js';
import { POINT_SIZE } from './scratch.js';
import { take } from './structs.js';
import { readText, readVec3, type Vec3 } from './values.js';

/** One of the library's, or the number of a game's own. */
export type QueryType = C.RequestType | number;

export interface QueryInfo {
  type: QueryType;
  status: string;
  description: string;
  destination: Vec3 | undefined;
  /** The search keeps within `radius` of this rectangle, which may be just a point. */
  bounds: { corners: Vec3[]; radius: number } | undefined;
}

/** @internal */
export const textAt = (pointer: number): string => (word(pointer) ? readText(heap(), word(pointer)) : '');

/** @internal `boundsAt` is the address of its bounds. */
export function infoOf(query: C.RecordedQuery, boundsAt: number, status: string, description: string): QueryInfo {
  const cornerAt = (i: number) => readVec3(heap(), boundsAt + C.RequestBounds.at.corners + i * POINT_SIZE);
  return {
    type: C.RequestType.at(query.type) ?? query.type,
    status,
    description,
    destination: query.hasDestination ? query.destination : undefined,
    bounds: query.hasBounds ? { corners: [0, 1, 2, 3].map(cornerAt), radius: query.bounds.radius } : undefined,
  };
}

/** @internal */
export function takeRequestInfo(address: number): QueryInfo {
  const info = take(C.RequestInfo, address);
  return infoOf(info, address + C.RequestInfo.at.bounds, textAt(address + C.RequestInfo.at.status), info.description);
}
