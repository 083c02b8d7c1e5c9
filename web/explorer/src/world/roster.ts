// A crowd, and what the scene says of each of its agents.
import { Crowd, type Id, type Query, type Vec3 } from 'byway';
import { DEFAULT_RADIUS, type Rules, type Scene, type SceneAgent } from '../scene/scene';
import { traversalOf } from './rules';

interface Member {
  /** Its position is where it stood when it got its order, and its `chase` is an id. */
  spec: SceneAgent;
  profile: number;
}

const NO_ORDER = { goal: undefined, waypoints: undefined, goals: undefined, polyline: undefined, chase: undefined };

export class Roster {
  readonly crowd: Crowd;
  readonly members = new Map<Id, Member>();
  readonly #flocks = new Map<string, Id>();
  // The rules that each profile adds to the scene's.
  readonly #profiles: Rules[] = [{}];

  constructor(
    private readonly query: Query,
    private readonly scene: Scene,
    isPlane = false,
  ) {
    // The endless plane takes agents at any height.
    this.crowd = new Crowd(query.mesh, { snapDistance: isPlane ? Infinity : undefined });
    this.applyRules();
  }

  /** Has all agents follow the scene's present rules and planner. */
  applyRules(): void {
    this.#profiles.forEach((own, number) => this.crowd.setProfile(number, this.#profileFor(own)));
  }

  #profileFor(own: Rules) {
    return { traversal: traversalOf(this.scene, own), amongAgents: this.scene.planner === 'mang' };
  }

  /** It stands idle until `start`. */
  add(spec: SceneAgent): Id {
    const profile = traversalOf(spec) ? this.crowd.addProfile(this.#profileFor(spec)) : 0;
    if (profile) this.#profiles[profile] = spec;
    const { radius, speed, priority } = spec;
    const clearance = spec.clearance ?? (this.scene.mesh_radius === 0 ? (radius ?? DEFAULT_RADIUS) : undefined);
    const habits = { entryTime: spec.enter, leaveOnArrival: spec.leave, holdGoal: spec.hold ?? true };
    const id = this.crowd.addAgent(spec.position, { radius, speed, priority, clearance, profile, ...habits });
    this.members.set(id, { spec, profile });
    return id;
  }

  remove(id: Id): void {
    if (this.members.delete(id)) this.crowd.removeAgent(id);
  }

  /** Gives an agent the order in its spec. */
  start(id: Id): void {
    const member = this.members.get(id);
    if (!member) return;
    const { goal, waypoints = [], goals, polyline, chase, group } = member.spec;
    if (goal && group !== undefined) this.crowd.joinFlock(this.#flockFor(group, goal), id);
    else if (chase !== undefined) this.crowd.chase(id, chase);
    else if (goals) this.crowd.setNearestGoal(id, goals);
    else if (polyline) this.#followPolyline(id, member, polyline);
    else if (goal || waypoints.length) this.crowd.setWaypoints(id, goal ? [...waypoints, goal] : waypoints);
  }

  #followPolyline(id: Id, { spec, profile }: Member, polyline: Vec3[]): void {
    const path = this.query.pathFromPolyline(polyline, { profile, traversal: traversalOf(this.scene, spec) });
    if (path.status !== 'complete') throw new Error(`the polyline cannot be walked from point ${path.badSegment}`);
    this.crowd.followPath(id, path);
  }

  #flockFor(group: number, goal: Vec3): Id {
    const key = [group, ...goal].join();
    let flock = this.#flocks.get(key);
    if (flock === undefined) {
      this.#flocks.set(key, (flock = this.crowd.addFlock()));
      this.crowd.setFlockGoal(flock, goal);
    }
    return flock;
  }

  send(ids: Iterable<Id>, goal: Vec3, asFlock: boolean): void {
    const group = asFlock ? this.#flocks.size + 1 : undefined;
    for (const id of ids) {
      const member = this.members.get(id);
      if (!member || this.crowd.state(id) === 'left') continue;
      const before = member.spec;
      member.spec = { ...before, ...NO_ORDER, position: this.crowd.position(id), goal, group };
      try {
        this.start(id);
      } catch (error) {
        member.spec = before;
        throw error;
      }
    }
  }

  /** Sends an agent that has arrived back to where it set out. */
  turnBack(id: Id): void {
    const member = this.members.get(id);
    if (!member?.spec.goal || member.spec.group !== undefined || member.spec.leave) return;
    const { position, goal, waypoints } = member.spec;
    member.spec = { ...member.spec, position: goal, goal: position, waypoints: waypoints?.toReversed() };
    this.start(id);
  }

  toScene(): SceneAgent[] {
    const numbers = new Map([...this.members.keys()].map((id, number) => [id, number]));
    return [...this.members.values()].map(({ spec }) => ({ ...spec, chase: numbers.get(spec.chase ?? 0) }));
  }
}
