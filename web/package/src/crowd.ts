import { BywayError, refuse } from './errors.js';
import * as C from './generated/c.js';
import { type QueryInfo, takeRequestInfo } from './inspect.js';
import { Mesh } from './mesh.js';
import { addressOf, Owner } from './owner.js';
import { type Path, putPath, putTraversal, type Traversal } from './paths.js';
import { c, heap, setWord, word } from './runtime.js';
import {
  allocate,
  type Bytes,
  ID_SIZE,
  lengthOf,
  POINT_SIZE,
  putBytes,
  putId,
  putPoint,
  putPoints,
  reserve,
  reserveZeroed,
  scoped,
  takeArray,
  takeId,
  takeIds,
  takePoints,
} from './scratch.js';
import { create, defaultsOf, type Options, putDef, take, takeList, throwIf, write } from './structs.js';
import { type Id, NONE, type Point, type Points, readVec3, real, uint32, type Vec3 } from './values.js';

export type CrowdOptions = Options<C.CrowdDef>;
export type AgentOptions = Options<C.AgentDef>;
export type FlockOptions = Options<C.FlockDef>;

export const defaultAgentSettings = (): C.AgentDef => defaultsOf(C.AgentDef, c.bw_init_agent_def);
export const defaultFlockSettings = (): C.FlockDef => defaultsOf(C.FlockDef, c.bw_init_flock_def);

/** How agents find their paths. */
export interface Profile extends Options<C.ProfileDef> {
  traversal?: Traversal | undefined;
  /** Plan round other agents, with the crowd's own Multi-agent Navigation Graph. It needs 'byway/full'. */
  amongAgents?: boolean | Options<Pick<C.Mover, 'caution' | 'clearance' | 'leastGain'>> | undefined;
}

export interface CrowdEvent extends Omit<C.CrowdEvent, 'passed'> {
  /** What was passed, if the kind is 'passed'. */
  passed: C.PathEventKind | undefined;
}

/** All agents, in order of index. The vectors have X, Y and Z of each. */
export interface Agents {
  ids: Float64Array;
  states: C.AgentState[];
  positions: Float64Array;
  velocities: Float64Array;
  facings: Float64Array;
}

type Order = (crowd: number, id: number, argument: number) => number;

function releaseAll(blocks: readonly number[] = []): void {
  for (const block of blocks) c.bwjs_release(block);
}

function releaserWith(rules: Map<number, number[]>): (crowd: number) => void {
  return (crowd) => {
    c.bw_crowd_destroy(crowd);
    for (const blocks of rules.values()) releaseAll(blocks);
  };
}

/** Agents that follow shortest paths and avoid each other. The same calls give the same bits as in the C library. */
export class Crowd extends Owner {
  // The arrays of each profile's traversal, which the library does not copy.
  readonly #rules: Map<number, number[]>;

  /** Without a mesh, agents walk on an endless plane. */
  constructor(
    readonly mesh: Mesh | null,
    options?: CrowdOptions,
  ) {
    const rules = new Map<number, number[]>();
    const ground = mesh === null ? 0 : addressOf(mesh, Mesh, 'mesh');
    const crowd = create((error) => c.bw_crowd_create(ground, putDef(C.CrowdDef, c.bw_init_crowd_def, options), error));
    super(crowd, releaserWith(rules), mesh ?? undefined);
    this.#rules = rules;
  }

  #fail(): never {
    throwIf(c.bw_crowd_last_error(this.live()));
    throw new BywayError('system', 'the crowd gave no error');
  }

  #change(call: (crowd: number) => number): void {
    if (scoped(() => call(this.idle()))) this.#fail();
  }

  #order(order: Order, agent: Id, vector?: Point, name = ''): void {
    this.#change((crowd) => order(crowd, putId(agent, 'agent'), name ? putPoint(vector as Point, name) : 0));
  }

  #orderPoints(order: typeof c.bw_crowd_set_waypoints, agent: Id, points: Points, name: string): void {
    this.#change((crowd) => {
      const { at, count } = putPoints(points, name);
      return order(crowd, putId(agent, 'agent'), at, count);
    });
  }

  // The library answers a stale id with zeros, which would pass for a position.
  #read<T>(agent: Id, read: (crowd: number, id: number) => T): T {
    if (this.state(agent) === 'none') throw new BywayError('stale_id', 'the id names no agent of this crowd');
    return scoped(() => read(this.live(), putId(agent, 'agent')));
  }

  #readVector(getter: typeof c.bw_crowd_agent_position, agent: Id): Vec3 {
    return this.#read(agent, (crowd, id) => {
      const result = reserve(POINT_SIZE);
      getter(result, crowd, id);
      return readVec3(heap(), result);
    });
  }

  /** Advances time by `dt` seconds, and returns what happened. */
  step(dt: number): CrowdEvent[] {
    return scoped(() => {
      if (c.bw_crowd_step(this.idle(), real(dt, 'dt'))) this.#fail();
      const count = reserve(Uint32Array.BYTES_PER_ELEMENT);
      const events = takeList(C.CrowdEvent, c.bw_crowd_events(this.live(), count), word(count));
      return events.map((event) => ({
        ...event,
        passed: event.kind === 'passed' ? C.PathEventKind[event.passed] : undefined,
      }));
    });
  }

  get agentCount(): number {
    return c.bw_crowd_agent_count(this.live());
  }

  /** How many are waiting to enter, planning, moving, crossing or escaping. */
  get activeCount(): number {
    return c.bw_crowd_active_count(this.live());
  }

  /** The sum of all steps so far. */
  get time(): number {
    return c.bw_crowd_time(this.live());
  }

  // ---- Agents

  /** Adds an idle agent at the nearest point of the mesh. */
  addAgent(position: Point, options?: AgentOptions): Id {
    return this.addAgents([position], options)[0];
  }

  /** Adds all of them, or none. */
  addAgents(positions: Points, options?: AgentOptions): Float64Array {
    return scoped(() => {
      const crowd = this.idle();
      const { at, count } = putPoints(positions, 'positions');
      const def = putDef(C.AgentDef, c.bw_init_agent_def, options);
      const ids = reserve(count * ID_SIZE);
      for (let i = 0; i < count; i++) {
        c.bw_crowd_add_agent(ids + i * ID_SIZE, crowd, at + i * POINT_SIZE, def);
        if (heap().getBigUint64(ids + i * ID_SIZE)) continue;
        while (i--) c.bw_crowd_remove_agent(crowd, ids + i * ID_SIZE);
        this.#fail();
      }
      return takeIds(ids, count);
    });
  }

  removeAgent(agent: Id): void {
    this.#order(c.bw_crowd_remove_agent, agent);
  }

  settings(agent: Id): C.AgentDef {
    return this.#read(agent, (crowd, id) => {
      const def = putDef(C.AgentDef, c.bw_init_agent_def);
      c.bw_crowd_get_agent_def(crowd, id, def);
      return take(C.AgentDef, def);
    });
  }

  /** Changes some of an agent's settings, and leaves the others. */
  configure(agent: Id, changes: AgentOptions): void {
    this.#change((crowd) => {
      const def = write(C.AgentDef, putDef(C.AgentDef, c.bw_init_agent_def, this.settings(agent)), changes);
      return c.bw_crowd_set_agent_def(crowd, putId(agent, 'agent'), def);
    });
  }

  // ---- Orders. Each replaces the one before.

  /** Walk to `goal`, or as near as the mesh allows. */
  setGoal(agent: Id, goal: Point): void {
    this.#order(c.bw_crowd_set_goal, agent, goal, 'goal');
  }

  /** One goal for all of the agents, or one for each. If one is refused, those before it have been given. */
  setGoals(agents: ArrayLike<Id>, goals: Points): void {
    scoped(() => {
      const { at, count } = putPoints(goals, 'goals');
      if (lengthOf(agents, 'agents') !== count && count !== 1) refuse('goals', 'one point, or as many as `agents`');
      for (let i = 0; i < agents.length; i++) {
        this.#change((crowd) => c.bw_crowd_set_goal(crowd, putId(agents[i], 'agents'), at + (i % count) * POINT_SIZE));
      }
    });
  }

  /** Walk to whichever goal is the cheapest to reach. */
  setNearestGoal(agent: Id, goals: Points): void {
    this.#orderPoints(c.bw_crowd_set_nearest_goal, agent, goals, 'goals');
  }

  /** Pass each point in turn, and arrive at the last. */
  setWaypoints(agent: Id, points: Points): void {
    this.#orderPoints(c.bw_crowd_set_waypoints, agent, points, 'points');
  }

  chase(agent: Id, quarry: Id): void {
    this.#change((crowd) => c.bw_crowd_chase(crowd, putId(agent, 'agent'), putId(quarry, 'quarry')));
  }

  /** Follow a path from any search, by the profile that it names. */
  followPath(agent: Id, path: Path): void {
    this.#change((crowd) => c.bw_crowd_follow_path(crowd, putId(agent, 'agent'), putPath(path)));
  }

  /** Keep as near to this velocity as avoidance and the top speed allow. */
  setPreferredVelocity(agent: Id, velocity: Point): void {
    this.#order(c.bw_crowd_set_preferred_velocity, agent, velocity, 'velocity');
  }

  /** Drop the order, and stand idle. */
  clearGoal(agent: Id): void {
    this.#order(c.bw_crowd_clear_goal, agent);
  }

  /** Stand as if idle, but keep the order. */
  stop(agent: Id): void {
    this.#order(c.bw_crowd_stop, agent);
  }

  resume(agent: Id): void {
    this.#order(c.bw_crowd_resume, agent);
  }

  // ---- Moving agents yourself

  /** Puts it anywhere, standing still. It keeps its order. */
  teleport(agent: Id, position: Point): void {
    this.#order(c.bw_crowd_teleport, agent, position, 'position');
  }

  /** Moves it over the ground towards `position`, sliding along walls. */
  moveAgent(agent: Id, position: Point): void {
    this.#order(c.bw_crowd_move_agent, agent, position, 'position');
  }

  setVelocity(agent: Id, velocity: Point): void {
    this.#order(c.bw_crowd_set_velocity, agent, velocity, 'velocity');
  }

  setFacing(agent: Id, direction: Point): void {
    this.#order(c.bw_crowd_set_facing, agent, direction, 'direction');
  }

  /** The link that it is crossing, if any. */
  crossing(agent: Id): C.Crossing | undefined {
    return this.#read(agent, (crowd, id) => {
      const result = reserve(C.Crossing.size);
      c.bw_crowd_agent_crossing(result, crowd, id);
      const crossing = take(C.Crossing, result);
      return crossing.link ? crossing : undefined;
    });
  }

  /** Puts an agent with `hostCrosses` at the end of its link. */
  finishLink(agent: Id): void {
    this.#order(c.bw_crowd_finish_link, agent);
  }

  /** Adds a solid polygon to the endless plane; two corners make a thin wall. */
  addOutline(corners: Points): void {
    this.#change((crowd) => {
      const { at, count } = putPoints(corners, 'corners');
      return c.bw_crowd_add_outline(crowd, at, count);
    });
  }

  // ---- Reading

  /** 'none' if the id names no agent, for which the other readers throw. */
  state(agent: Id): C.AgentState {
    return scoped(() => C.AgentState[c.bw_crowd_agent_state(this.live(), putId(agent, 'agent'))]);
  }

  position(agent: Id): Vec3 {
    return this.#readVector(c.bw_crowd_agent_position, agent);
  }

  velocity(agent: Id): Vec3 {
    return this.#readVector(c.bw_crowd_agent_velocity, agent);
  }

  /** A unit vector that turns smoothly to where it walks. */
  facing(agent: Id): Vec3 {
    return this.#readVector(c.bw_crowd_agent_facing, agent);
  }

  /** X, Y and Z of the way that remains: its position, the corners and the end. Empty without a path. */
  path(agent: Id): Float64Array {
    return this.#read(agent, (crowd, id) => {
      const count = c.bw_crowd_agent_path(crowd, id, 0, 0);
      const points = reserve(count * POINT_SIZE);
      c.bw_crowd_agent_path(crowd, id, points, count);
      return takePoints(points, count);
    });
  }

  /** What it has still to pass, if its profile has `wantEvents`. */
  pathEvents(agent: Id): C.PathEvent[] {
    return this.#read(agent, (crowd, id) => {
      const count = reserve(Uint32Array.BYTES_PER_ELEMENT);
      return takeList(C.PathEvent, c.bw_crowd_path_events(crowd, id, count), word(count));
    });
  }

  /** The query that is finding its path, or has found it, if it has a destination. */
  inspect(agent: Id): QueryInfo | undefined {
    return this.#read(agent, (crowd, id) => {
      const info = c.bw_crowd_inspect_agent(crowd, id);
      return info ? takeRequestInfo(info) : undefined;
    });
  }

  agents(): Agents {
    return scoped(() => {
      const { at } = C.AgentArrays;
      const count = this.agentCount;
      const arrays = write(C.AgentArrays, reserveZeroed(C.AgentArrays.size), { capacity: count });
      for (const field of [at.positions, at.velocities, at.facings])
        setWord(arrays + field, reserve(count * POINT_SIZE));
      setWord(arrays + at.ids, reserve(count * ID_SIZE));
      setWord(arrays + at.states, reserve(count * Uint32Array.BYTES_PER_ELEMENT));
      c.bw_crowd_read_agents(this.live(), arrays);
      const states: C.AgentState[] = [];
      for (const state of takeArray(Uint32Array, word(arrays + at.states), count)) states.push(C.AgentState[state]);
      return {
        ids: takeIds(word(arrays + at.ids), count),
        states,
        positions: takePoints(word(arrays + at.positions), count),
        velocities: takePoints(word(arrays + at.velocities), count),
        facings: takePoints(word(arrays + at.facings), count),
      };
    });
  }

  /** Fills your array with one vector of every agent, in order of index, and returns how many there are. */
  read(what: 'positions' | 'velocities' | 'facings', into: Float32Array | Float64Array): number {
    return scoped(() => {
      const count = this.agentCount;
      const isFloat = into instanceof Float32Array;
      if (!['positions', 'velocities', 'facings'].includes(what)) refuse('what', 'positions, velocities or facings');
      if (!(isFloat || into instanceof Float64Array) || into.length < count * 3)
        refuse('into', 'an array of floats, with three for each agent');
      const arrays = write(C.AgentArrays, reserveZeroed(C.AgentArrays.size), {
        capacity: count,
        type: isFloat ? 'float' : 'double',
      });
      const vectors = reserve(count * POINT_SIZE);
      setWord(arrays + C.AgentArrays.at[what], vectors);
      c.bw_crowd_read_agents(this.live(), arrays);
      into.set(new (isFloat ? Float32Array : Float64Array)(heap().buffer as ArrayBuffer, vectors, count * 3));
      return count;
    });
  }

  // ---- Flocks: agents that travel together, and spread out round their goal

  addFlock(options?: FlockOptions): Id {
    const add = (id: number) => c.bw_crowd_add_flock(id, this.idle(), putDef(C.FlockDef, c.bw_init_flock_def, options));
    return scoped(() => takeId(add)) || this.#fail();
  }

  /** Its members stay in the crowd, idle. */
  removeFlock(flock: Id): void {
    this.#change((crowd) => c.bw_crowd_remove_flock(crowd, putId(flock, 'flock')));
  }

  /** The agent takes the flock's goal. It leaves again when it is given an order of its own. */
  joinFlock(flock: Id, agent: Id): void {
    this.#change((crowd) => c.bw_flock_join(crowd, putId(flock, 'flock'), putId(agent, 'agent')));
  }

  setFlockGoal(flock: Id, goal: Point): void {
    this.#change((crowd) => c.bw_flock_set_goal(crowd, putId(flock, 'flock'), putPoint(goal, 'goal')));
  }

  hasFlockStopped(flock: Id): boolean {
    return scoped(() => c.bw_flock_has_stopped(this.live(), putId(flock, 'flock')) !== 0);
  }

  /** 0 if it is in none. */
  flockOf(agent: Id): Id {
    return this.#read(agent, (crowd, id) => takeId((flock) => c.bw_crowd_agent_flock(flock, crowd, id)));
  }

  flockState(agent: Id): C.FlockState {
    return C.FlockState[this.#read(agent, c.bw_flock_member_state)];
  }

  /** The others of its flock that are near it. */
  radar(agent: Id): Float64Array {
    return this.#read(agent, (crowd, id) => {
      const count = c.bw_flock_radar(crowd, id, 0, 0);
      const others = reserve(count * ID_SIZE);
      c.bw_flock_radar(crowd, id, others, count);
      return takeIds(others, count);
    });
  }

  // ---- Profiles

  /** Returns the number to give agents as their `profile`. A crowd begins with profile 0. */
  addProfile(profile: Profile): number {
    return this.#keepProfile(profile, (crowd, def) => c.bw_crowd_add_profile(crowd, def) >>> 0);
  }

  /** Replaces a profile, also 0. Its agents plan afresh. */
  setProfile(number: number, profile: Profile): void {
    this.#keepProfile(profile, (crowd, def) =>
      c.bw_crowd_set_profile(crowd, uint32(number, 'number'), def) ? NONE : number,
    );
  }

  #keepProfile(profile: Profile, store: (crowd: number, def: number) => number): number {
    let unused: number[] | undefined = [];
    const blocks = unused;
    try {
      const number = scoped(() =>
        store(
          this.idle(),
          putProfile(profile, (size) => blocks[blocks.push(allocate(size)) - 1]),
        ),
      );
      if (number === NONE) this.#fail();
      unused = this.#rules.get(number);
      this.#rules.set(number, blocks);
      return number;
    } finally {
      releaseAll(unused);
    }
  }

  // ---- Saved games, rollback and lockstep

  save(): Uint8Array {
    return scoped(() => {
      const size = c.bw_crowd_save(this.live(), 0, 0);
      const bytes = reserve(size);
      c.bw_crowd_save(this.live(), bytes, size);
      return takeArray(Uint8Array, bytes, size);
    });
  }

  /** The crowd must be on an equal mesh, with equal edits, options and profiles. It then goes on bit for bit. */
  restore(bytes: Bytes): void {
    this.#change((crowd) => {
      const { at, size } = putBytes(bytes, 'bytes');
      return c.bw_crowd_restore(crowd, at, size);
    });
  }

  /** A hash of all that `save` gives, as 16 hexadecimal digits. */
  hash(): string {
    return BigInt.asUintN(64, c.bw_crowd_hash(this.live())).toString(16).padStart(16, '0');
  }
}

function putProfile(profile: Profile, room: (size: number) => number): number {
  const { at } = C.ProfileDef;
  const def = putDef(C.ProfileDef, c.bw_init_profile_def, profile, ['traversal', 'amongAgents']);
  if (profile.traversal) setWord(def + at.traversal, putTraversal(profile.traversal, room));
  if (profile.amongAgents) {
    setWord(def + at.table, c.bw_mang_table());
    setWord(
      def + at.tableUser,
      putDef(C.Mover, c.bw_init_mover, profile.amongAgents === true ? {} : profile.amongAgents),
    );
  }
  return def;
}
