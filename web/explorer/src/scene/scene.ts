// The scene file, as docs/crowds.md and docs/worlds.md describe it. Fields have the names that they have there.
import type { Vec3 } from 'byway';

/** Under this key, any object of a scene keeps the fields that were ignored, such as a studio's own. */
export const IGNORED = Symbol('ignored');

export interface Rules {
  costs?: Record<string, number>;
  forbid?: number[];
  one_way?: { from: number; to: number }[];
}

export interface SceneAgent extends Rules {
  position: Vec3;
  goal?: Vec3;
  waypoints?: Vec3[];
  goals?: Vec3[];
  polyline?: Vec3[];
  chase?: number;
  group?: number;
  radius?: number;
  clearance?: number;
  speed?: number;
  priority?: number;
  enter?: number;
  leave?: boolean;
  hold?: boolean;
}

/** An obstacle or, with a `tag`, a volume. */
export interface SceneStamp {
  shape: 'box' | 'cylinder' | 'prism';
  center: Vec3;
  angle?: number;
  size?: Vec3;
  radius?: number;
  height?: number;
  outline?: Vec3[];
  from?: number;
  until?: number;
  velocity?: Vec3;
  stops?: number;
  tag?: number | 'hole';
  priority?: number;
}

export interface SceneLink {
  from: Vec3;
  to: Vec3;
  snap?: number;
  one_way?: boolean;
  cost?: number;
  tag?: number;
}

export interface Scene extends Rules {
  mesh?: string;
  mesh_radius?: number;
  dt?: number;
  duration?: number;
  planner?: 'shortest' | 'mang';
  agents?: SceneAgent[];
  obstacles?: SceneStamp[];
  volumes?: SceneStamp[];
  links?: SceneLink[];
}

export const DEFAULT_DT = 0.05;
export const DEFAULT_RADIUS = 0.3;
export const DEFAULT_SPEED = 1.4;

/** What a supplied mesh is taken to be shrunk by. */
export function meshRadiusOf({ mesh_radius, agents = [] }: Scene): number {
  const largest = agents.reduce((most, agent) => Math.max(most, agent.radius ?? DEFAULT_RADIUS), 0);
  return mesh_radius ?? (agents.length ? largest : DEFAULT_RADIUS);
}

/** Only a mesh can be cut, tagged and linked, or have a line laid on it. */
export function needsGround({ agents = [], obstacles = [], volumes = [], links = [] }: Scene): boolean {
  return obstacles.length + volumes.length + links.length > 0 || agents.some(({ polyline }) => polyline);
}

function withIgnored(value: unknown): unknown {
  return typeof value === 'object' && value && IGNORED in value ? { ...value, ...(value[IGNORED] as object) } : value;
}

/** As JSON, with a line for each item of a list. */
export function writeScene(scene: Scene): string {
  const text = (value: unknown) => JSON.stringify(value, (_, part) => withIgnored(part));
  const fields = Object.entries(withIgnored(scene) as Record<string, unknown>).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (!Array.isArray(value) || !value.length) return `  ${text(key)}: ${text(value)}`;
    return `  ${text(key)}: [\n${value.map((item) => `    ${text(item)}`).join(',\n')}\n  ]`;
  });
  return `{\n${fields.join(',\n')}\n}\n`;
}
