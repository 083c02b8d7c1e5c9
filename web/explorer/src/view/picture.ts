// Puts the app's state on the stage. All layers of the mesh and the crowd come from the library's debug drawing.
import { type Batch, type DrawLayer, drawMesh, type Geometry, type Mesh, type Vec3 } from 'byway/full';
import { Vector3 } from 'three';
import type { App } from '../app';
import { type Body, isPresent } from '../subject';
import { Figures } from './figures';
import { FILLS, type Look } from './look';
import { Scenery } from './scenery';
import { type Ink, Sheet } from './sheet';
import type { Sketch } from './sketch';
import type { Stage } from './stage';
import { Voronoi } from './voronoi';

const GROUND_LINES = ['polygons', 'walls', 'links'] as const;
const CROWD_LINES = ['paths', 'velocities', 'queries'] as const;
const NO_LEVEL: Geometry[] = [];

function gather(batches: Batch[], kind: Batch['kind'], ...layers: string[]): Ink | undefined {
  const found = batches.filter((batch) => batch.kind === kind && layers.includes(batch.layer));
  if (found.length < 2) return found.at(0);
  const count = found.reduce((sum, { colors }) => sum + colors.length / 4, 0);
  const ink = { positions: new Float32Array(3 * count), colors: new Uint8Array(4 * count) };
  let at = 0;
  for (const { positions, colors } of found) {
    ink.positions.set(positions, 3 * at);
    ink.colors.set(colors, 4 * at);
    at += colors.length / 4;
  }
  return ink;
}

export class Picture {
  readonly sheets = {
    fill: new Sheet({ order: 1 }),
    polygons: new Sheet({ order: 2, width: 1 }),
    walls: new Sheet({ order: 3, width: 1.5 }),
    red: new Sheet({ order: 4, width: 1.2 }),
    black: new Sheet({ order: 5, width: 1.2 }),
    paths: new Sheet({ order: 6, width: 1.3 }),
    agents: new Sheet({ order: 7 }),
    queries: new Sheet({ order: 8, width: 1.5 }),
    velocities: new Sheet({ order: 9, width: 2 }),
    stamps: new Sheet({ order: 10, width: 2 }),
    links: new Sheet({ order: 11, width: 2.5, showsThrough: true }),
    sketch: new Sheet({ order: 12, width: 3, showsThrough: true }),
  };
  /** Vertices count from here, since floats cannot hold the coordinates of a far-off level. */
  origin: Vec3 = [0, 0, 0];
  readonly voronoi = new Voronoi();
  readonly #scenery = new Scenery();
  readonly #figures = new Figures();
  #shown: { visit?: number; level?: Geometry[]; mesh?: Mesh | undefined; ground?: string; stamps?: string } = {};

  constructor(
    private readonly app: App,
    private readonly stage: Stage,
    private readonly look: Look,
  ) {
    stage.scene.add(
      this.#scenery.object,
      this.#figures.object,
      ...Object.values(this.sheets).map(({ object }) => object),
    );
  }

  /** Fits the stage to ground that is new. */
  settle(): void {
    const { subject, visit, playback } = this.app;
    const level = playback ? NO_LEVEL : this.app.level;
    if (visit === this.#shown.visit && level === this.#shown.level) return;
    const { bounds } = this.stage;
    const info = subject.mesh?.info;
    const points = info?.polygonCount ? [info.low, info.high] : subject.bodies().map(({ position }) => position);
    bounds.setFromPoints((points.length ? points : [[0, 0, 0]]).map((point) => new Vector3(...point)));
    if (!info?.polygonCount) bounds.expandByVector(new Vector3(10, 0, 10));
    this.origin = bounds.getCenter(new Vector3()).toArray();
    // Baked ground strays a little from the level's faces, and would dip into them.
    this.stage.focus = this.#scenery.set(level, bounds, (info?.agentMaxClimb ?? 0) / 2);
    if (visit !== this.#shown.visit) {
      this.stage.cut = Infinity;
      this.stage.fit();
    }
    this.#shown = { visit, level };
  }

  show(bodies: Body[], sketch: Sketch): void {
    const { colors } = this.look;
    this.#showMesh();
    this.#showCrowd(bodies.filter(isPresent));
    this.sheets.sketch.set(sketch.ink(), this.origin);
    this.#scenery.show(this.look, this.stage.cut);
    for (const name of ['polygons', 'walls', 'paths'] as const) this.sheets[name].tint(colors[name]);
    this.sheets.queries.tint(colors.goal);
    const isPlain = this.look.fill === 'ground' || (this.look.fill === 'tags' && !this.look.isDefault('ground'));
    this.sheets.fill.tint(colors.ground, !isPlain);
    this.stage.canvas.style.background = colors.background;
    this.stage.render();
  }

  // An obstacle that moves changes the mesh in every step, but not its ground, which is far more to draw.
  #showMesh(): void {
    const { mesh, meshVersion } = this.app.subject;
    const { fill, radius, layers: wanted } = this.look;
    const draw = (layers: DrawLayer[]) => (mesh ? drawMesh(mesh, { layers, radius, origin: this.origin }) : []);
    const layers = [...FILLS.filter((name) => name === fill), ...GROUND_LINES.filter((name) => wanted.has(name))];
    const ground = [mesh?.revision, radius, ...layers].join();
    const stamps = [meshVersion, wanted.has('stamps')].join();
    const before = mesh === this.#shown.mesh ? { ...this.#shown } : {};
    Object.assign(this.#shown, { mesh, ground, stamps });
    if (stamps !== before.stamps)
      this.sheets.stamps.set(draw(wanted.has('stamps') ? ['stamps'] : []).at(0), this.origin);
    if (ground === before.ground) return;
    const batches = draw(layers);
    this.sheets.fill.set(gather(batches, 'triangles', ...FILLS), this.origin);
    for (const name of GROUND_LINES) this.sheets[name].set(gather(batches, 'lines', name), this.origin);
  }

  #showCrowd(bodies: Body[]): void {
    const { subject, selection } = this.app;
    const layers = (['agents', ...CROWD_LINES] as const).filter((name) => this.look.layers.has(name));
    const batches = [
      ...subject.drawAgents({ layers, origin: this.origin }),
      ...this.voronoi.draw(subject, bodies, selection, this.look, this.origin),
    ];
    this.sheets.agents.set(gather(batches, 'triangles', 'agents'), this.origin);
    for (const name of [...CROWD_LINES, 'red', 'black'] as const)
      this.sheets[name].set(gather(batches, 'lines', name), this.origin);
    this.#figures.set(this.look.layers.has('agents') ? bodies : [], selection, this.look, this.stage, this.origin);
  }
}
