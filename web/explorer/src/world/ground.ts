// Where a world's mesh comes from. Each world loads its own, so one that fails halfway leaves the others whole.
import { meshFromPolygons, type Vec3 } from 'byway';
import { DEFAULT_RADIUS, meshRadiusOf, needsGround, type Scene, type SceneStamp } from '../scene/scene';

export interface Ground {
  name: string;
  bytes: Uint8Array;
  /** It stands in for the endless plane. */
  isPlane?: boolean;
}

export const stemOf = (name: string): string => name.replace(/\.[^.]*$/, '');

function reachOf({ size = [0, 0, 0], radius = 0, outline = [] }: SceneStamp): number {
  return outline.reduce((most, [x, , z]) => Math.max(most, Math.hypot(x, z)), radius + Math.hypot(size[0], size[2]));
}

/** All that is in a scene, as discs. */
function discsOf({ agents = [], obstacles = [], volumes = [], links = [] }: Scene): [Vec3, number][] {
  const discs = (points: Vec3[], reach: number) => points.map((point): [Vec3, number] => [point, reach]);
  return [
    ...agents.flatMap(({ position, goal = position, waypoints = [], goals = [], polyline = [], radius }) =>
      discs([position, goal, ...waypoints, ...goals, ...polyline], radius ?? DEFAULT_RADIUS),
    ),
    ...[...obstacles, ...volumes].flatMap((stamp) => discs([stamp.center], reachOf(stamp))),
    ...links.flatMap(({ from, to }) => discs([from, to], 0)),
  ];
}

/**
 * Only a mesh can be cut and searched, so the plane is a floor that reaches far beyond all that is in the scene. Where
 * the program lays one too, it is the same.
 */
export function planeFor(scene: Scene): Ground {
  const [x, y, z] = scene.agents?.at(0)?.position ?? [0, 0, 0];
  let [x0, x1, z0, z1] = [x, x, z, z];
  for (const [[x, , z], reach] of discsOf(scene)) {
    [x0, x1] = [Math.min(x0, x - reach), Math.max(x1, x + reach)];
    [z0, z1] = [Math.min(z0, z - reach), Math.max(z1, z + reach)];
  }
  const agentRadius = meshRadiusOf(scene);
  const margin = Math.max(x1 - x0, z1 - z0) / 2 + (needsGround(scene) ? 10 : 30) * agentRadius + 1;
  const vertices = [
    [x0 - margin, y, z0 - margin],
    [x0 - margin, y, z1 + margin],
    [x1 + margin, y, z1 + margin],
    [x1 + margin, y, z0 - margin],
  ];
  const mesh = meshFromPolygons({ vertices, indices: [0, 1, 2, 0, 2, 3] }, { agentRadius });
  const bytes = mesh.save();
  mesh.destroy();
  return { name: 'plane.byway', bytes, isPlane: true };
}
