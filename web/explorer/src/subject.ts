// What the views and the tools that only ask need of a running scene or of a recording.
import type { AgentState, Batch, DrawOptions, Id, Mesh, Query, RecordedQuery, Traversal, Vec3 } from 'byway/full';

export interface Body {
  id: Id;
  state: AgentState;
  radius: number;
  position: Vec3;
  velocity: Vec3;
}

export type AgentReport = RecordedQuery;

export interface Subject {
  readonly name: string;
  readonly time: number;
  /** A recording of the endless plane has neither. */
  readonly mesh: Mesh | undefined;
  readonly query: Query | undefined;
  readonly traversal?: Traversal | undefined;
  /** Rises whenever the mesh or anything on it has changed. */
  readonly meshVersion: number;
  readonly plansAmongAgents?: boolean;
  /** Returns whether anything has happened. */
  advance(seconds: number): boolean;
  step(): void;
  bodies(): Body[];
  drawAgents(options: DrawOptions): Batch[];
  /** The crowd's own graph for the size of the first of these agents, if it has one that is up to date. */
  drawOwnGraph?(agents: Id[], options: DrawOptions): Batch[] | undefined;
  queryOf(agent: Id): AgentReport | undefined;
}

export const isPresent = ({ state }: Body): boolean => state !== 'waiting' && state !== 'left';
