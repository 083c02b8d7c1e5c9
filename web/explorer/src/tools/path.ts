import { type Path, Query, type Vec3 } from 'byway';
import { DEFAULT_SPEED } from '../scene/scene';
import { type Facts, fixed } from '../ui/facts';
import { elementsOf, numberInput } from '../ui/inputs';
import { pointsOf } from '../vectors';
import { BAD, type Sketch } from '../view/sketch';
import type { Bench, Tool } from './tool';

const PATH_COLOR = '#7b3ff2';

export function showPath(path: Path, sketch: Sketch): Facts {
  const color = path.status === 'complete' ? PATH_COLOR : BAD;
  const corners = pointsOf(path.points);
  sketch.line(pointsOf(path.surfacePoints ?? path.points), color);
  for (const corner of corners) sketch.mark(corner, color, 2);
  const status = { Status: path.status.replace('_', ' ') };
  if (!corners.length) return status;
  return {
    ...status,
    Length: fixed(path.length),
    'Length in 3D': fixed(path.length3d),
    Cost: fixed(path.cost),
    Points: corners.length,
    Links: path.links.length || undefined,
  };
}

export function pathTool({ app, look }: Bench): Tool {
  const speed = numberInput('Speed', DEFAULT_SPEED, { min: 0.001 });
  let start: Vec3 | undefined;
  let pinned: Vec3 | undefined;
  let sized: { query: Query; radius: number } | undefined;
  return {
    name: 'Path',
    icon: 'M4 19l6-9 5 5 5-10M4 19h.01M20 5h.01',
    hint: 'Click a start, and the shortest path follows the cursor. Shift-click pins its goal.',
    options: elementsOf(speed),
    click({ point, shift }) {
      if (shift && start) pinned = point;
      else [start, pinned] = [point, undefined];
    },
    show(pointer, sketch) {
      const { mesh, traversal } = app.subject;
      const goal = pinned ?? pointer?.point;
      if (start) sketch.mark(start, PATH_COLOR, 7);
      if (!start || !goal || !mesh) return {};
      if (sized?.query.mesh !== mesh || sized.radius !== look.radius) {
        sized?.query.destroy();
        sized = { query: new Query(mesh, { radius: look.radius }), radius: look.radius };
      }
      const began = performance.now();
      const path = sized.query.findPath(start, goal, { traversal, wantSurface: true });
      const took = performance.now() - began;
      const walk = path.points.length ? `${fixed(path.length / speed.value, 1)} s` : undefined;
      return { ...showPath(path, sketch), 'Time to walk': walk, 'Time to find': `${fixed(took, 3)} ms` };
    },
    reset: () => (start = pinned = undefined),
  };
}
