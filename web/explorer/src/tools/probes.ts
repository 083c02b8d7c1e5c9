import type { Vec3 } from 'byway';
import { fixed, pointText } from '../ui/facts';
import { BAD, FAINT, GOOD } from '../view/sketch';
import type { Bench, Tool } from './tool';

export function nearestTool({ app }: Bench): Tool {
  return {
    name: 'Nearest',
    icon: 'M12 3v5M12 16v5M3 12h5M16 12h5M12 12h.01M18 12a6 6 0 11-12 0 6 6 0 0112 0',
    hint: 'Point anywhere to see the nearest point of the mesh, and the nearest wall from there.',
    show(pointer, sketch) {
      const { query } = app.subject;
      if (!pointer || !query) return {};
      const hit = query.nearestPoint(pointer.point, { snapDistance: Infinity });
      if (hit.status !== 'found') return { Status: 'no ground' };
      const wall = query.nearestWall(hit.position);
      sketch.line([pointer.point, hit.position], GOOD);
      if (wall.status === 'found') {
        sketch.line([hit.position, wall.position], BAD);
        sketch.ring(hit.position, wall.distance, FAINT);
      }
      const toWall = wall.status === 'found' ? fixed(wall.distance) : 'none';
      return {
        Point: pointText(hit.position),
        Distance: fixed(hit.distance),
        Polygon: hit.polygon,
        Island: hit.island,
        Tag: hit.tag,
        'To the wall': toWall,
      };
    },
  };
}

export function rayTool({ app }: Bench): Tool {
  let start: Vec3 | undefined;
  return {
    name: 'Ray',
    icon: 'M3 18L16 9M11 8l5 1-1 5M17 3l5 9',
    hint: 'Click a start. The ray walks straight towards the cursor, up to the first wall.',
    click: ({ point }) => (start = point),
    show(pointer, sketch) {
      const { query } = app.subject;
      if (start) sketch.mark(start, GOOD, 7);
      if (!start || !pointer || !query) return {};
      const hit = query.walkRay(start, pointer.point);
      if (hit.status === 'off_mesh') return { Status: 'off mesh' };
      const isBlocked = hit.status === 'found';
      sketch.way([...start, ...hit.position], query.mesh, GOOD);
      if (isBlocked) {
        sketch.line([hit.position, pointer.point], FAINT);
        sketch.mark(hit.position, BAD);
      }
      return {
        Status: isBlocked ? 'blocked' : 'clear',
        End: pointText(hit.position),
        Distance: fixed(hit.distance),
        Normal: isBlocked ? pointText(hit.normal) : undefined,
      };
    },
    reset: () => (start = undefined),
  };
}
