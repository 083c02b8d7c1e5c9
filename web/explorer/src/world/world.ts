// A scene that is running, and can be edited meanwhile.
import {
  type Batch,
  BywayError,
  drawCrowd,
  drawCrowdGraph,
  type DrawOptions,
  type Id,
  loadMesh,
  type Mesh,
  Query,
  type Traversal,
} from 'byway/full';
import { blame } from '../errors';
import { DEFAULT_DT, DEFAULT_RADIUS, meshRadiusOf, needsGround, type Scene } from '../scene/scene';
import type { AgentReport, Body, Subject } from '../subject';
import { pointAt } from '../vectors';
import { Edits } from './edits';
import { type Ground, planeFor, stemOf } from './ground';
import { Roster } from './roster';
import { traversalOf } from './rules';

// Past this many milliseconds in a frame, time slows down and the page stays responsive.
const STEP_BUDGET = 25;

export class World implements Subject {
  readonly mesh: Mesh;
  readonly query: Query;
  readonly edits: Edits;
  readonly roster: Roster;
  /** What was left out of a scene that was allowed not to fit. */
  readonly misfits: string[] = [];
  patrols = false;
  meshVersion = 0;
  #steps = 0;
  #owed = 0;

  /** It keeps `scene` for its rules and settings; `toScene` has the present lists. */
  constructor(
    readonly ground: Ground,
    readonly scene: Scene,
    mayDrop = false,
  ) {
    this.mesh = loadMesh(ground.bytes, { name: ground.name, agentRadius: meshRadiusOf(scene) });
    try {
      this.query = new Query(this.mesh);
      this.edits = new Edits(this.mesh);
      this.roster = new Roster(this.query, scene, ground.isPlane && (mayDrop || !needsGround(scene)));
      this.#populate(mayDrop);
    } catch (error) {
      this.mesh.destroy();
      throw error;
    }
  }

  #populate(mayDrop: boolean): void {
    const each = <T>(list: string, items: T[] | undefined, add: (item: T, i: number) => unknown) => {
      items?.forEach((item, i) => {
        try {
          add(item, i);
        } catch (error) {
          if (!mayDrop) throw blame(`${list}[${i}]`, error);
          this.misfits.push(`${list}[${i}]`);
        }
      });
    };
    each('obstacles', this.scene.obstacles, (stamp) => this.edits.addStamp(stamp, 0));
    each('volumes', this.scene.volumes, (stamp) => this.edits.addStamp(stamp, 0));
    each('links', this.scene.links, (link) => this.edits.addLink(link));
    this.commit();
    const agents = this.scene.agents?.map((agent) => ({ ...agent }));
    const ids: Id[] = [];
    each('agents', agents, (agent, i) => (ids[i] = this.roster.add(agent)));
    each('agents', agents, (agent, i) => {
      if (agent.chase !== undefined) {
        if (!(agent.chase in ids)) throw new Error('chase must be the number of another agent, counted from 0');
        agent.chase = ids[agent.chase];
      }
      this.roster.start(ids[i]);
    });
  }

  get name(): string {
    return this.ground.name;
  }

  get time(): number {
    return this.#steps * this.#dt;
  }

  get #dt(): number {
    return this.scene.dt ?? DEFAULT_DT;
  }

  get traversal(): Traversal | undefined {
    return traversalOf(this.scene);
  }

  get plansAmongAgents(): boolean {
    return this.scene.planner === 'mang';
  }

  commit(): void {
    this.mesh.commit();
    this.meshVersion++;
  }

  step(): void {
    const events = this.roster.crowd.step(this.#dt);
    this.#steps++;
    if (this.edits.advance(this.time)) this.commit();
    for (const { kind, agent } of events) if (this.patrols && kind === 'arrived') this.roster.turnBack(agent);
  }

  advance(seconds: number): boolean {
    const steps = this.#steps;
    const deadline = performance.now() + STEP_BUDGET;
    for (this.#owed += seconds; this.#owed >= this.#dt; this.#owed -= this.#dt) {
      this.step();
      if (performance.now() > deadline) this.#owed = this.#dt;
    }
    return this.#steps > steps;
  }

  bodies(): Body[] {
    const { ids, states, positions, velocities } = this.roster.crowd.agents();
    return Array.from(ids, (id, i) => ({
      id,
      state: states[i],
      radius: this.roster.members.get(id)?.spec.radius ?? DEFAULT_RADIUS,
      position: pointAt(positions, i),
      velocity: pointAt(velocities, i),
    }));
  }

  drawAgents(options: DrawOptions): Batch[] {
    return drawCrowd(this.roster.crowd, options);
  }

  drawOwnGraph(agents: Id[], options: DrawOptions): Batch[] | undefined {
    if (!this.plansAmongAgents || !agents.length) return undefined;
    try {
      const batches = drawCrowdGraph(this.roster.crowd, this.query, agents, options);
      return batches.length ? batches : undefined;
    } catch (error) {
      // Until its next round, it knows nothing of a later edit or agent.
      if (error instanceof BywayError && error.code === 'argument') return undefined;
      throw error;
    }
  }

  queryOf(id: Id): AgentReport | undefined {
    const { crowd } = this.roster;
    const query = crowd.inspect(id);
    return query && { ...query, points: crowd.path(id) };
  }

  /** These agents on this mesh, with a world file in place of all else. */
  under(world: Scene): World {
    const { obstacles, volumes, links, costs, forbid, one_way } = world;
    const scene = { ...this.toScene(), ...world, obstacles, volumes, links, costs, forbid, one_way };
    const made = new World(this.ground.isPlane ? planeFor(scene) : this.bareGround(), scene);
    made.patrols = this.patrols;
    return made;
  }

  /** The mesh without what the scene lays over it. */
  bareGround(): Ground {
    const copy = loadMesh(this.mesh.save());
    try {
      this.edits.liftFrom(copy);
      copy.commit();
      return { ...this.ground, name: `${stemOf(this.name)}.byway`, bytes: copy.save() };
    } finally {
      copy.destroy();
    }
  }

  /** The scene that goes with `bareGround`. */
  toScene(): Scene {
    const stamps = this.edits.stamps.map(({ spec }) => spec);
    return {
      ...this.scene,
      mesh: this.ground.isPlane && !this.plansAmongAgents ? undefined : `${stemOf(this.name)}.byway`,
      agents: this.roster.toScene(),
      obstacles: stamps.filter((stamp) => stamp.tag === undefined),
      volumes: stamps.filter((stamp) => stamp.tag !== undefined),
      links: [...this.edits.links.values()],
    };
  }

  destroy(): void {
    this.mesh.destroy();
  }
}
