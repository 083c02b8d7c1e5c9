// Where a world's mesh comes from. Each world loads its own, so one that fails halfway leaves the others whole.
import { meshFromPolygons, type Vec3 } from 'byway';
import { meshRadiusOf, type Scene } from '../scene/scene';

export interface Ground {
  name: string;
  bytes: Uint8Array;
  /** It stands in for the endless plane. */
  isPlane?: boolean;
}

export const stemOf = (name: string): string => name.replace(/\.[^.]*$/, '');

/** Only a mesh can be cut and searched, so the plane is a floor that reaches far beyond all that is in the scene. */
export function planeFor(scene: Scene): Ground {
  const { agents = [], obstacles = [], volumes = [], links = [] } = scene;
  const points: Vec3[] = [
    ...agents.flatMap((a) => [
      a.position,
      a.goal ?? a.position,
      ...(a.waypoints ?? []),
      ...(a.goals ?? []),
      ...(a.polyline ?? []),
    ]),
    ...[...obstacles, ...volumes].map((stamp) => stamp.center),
    ...links.flatMap((link) => [link.from, link.to]),
  ];
  const [x, y, z] = points.at(0) ?? [0, 0, 0];
  const [x0, x1, z0, z1] = points.reduce(
    (box, p) => [Math.min(box[0], p[0]), Math.max(box[1], p[0]), Math.min(box[2], p[2]), Math.max(box[3], p[2])],
    [x, x, z, z],
  );
  const agentRadius = meshRadiusOf(scene);
  const margin = Math.max(x1 - x0, z1 - z0) / 2 + 30 * agentRadius + 1;
  const floor = agents.length ? y : 0;
  const vertices = [
    [x0 - margin, floor, z0 - margin],
    [x0 - margin, floor, z1 + margin],
    [x1 + margin, floor, z1 + margin],
    [x1 + margin, floor, z0 - margin],
  ];
  const mesh = meshFromPolygons({ vertices, indices: [0, 1, 2, 3], faceSizes: [4] }, { agentRadius });
  const bytes = mesh.save();
  mesh.destroy();
  return { name: 'plane.byway', bytes, isPlane: true };
}
