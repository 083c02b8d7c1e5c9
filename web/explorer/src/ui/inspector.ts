// The card of the picked agent, and that of a recorded frame's other queries.
import { indexOf } from 'byway';
import type { AgentReport, Body } from '../subject';
import type { Bench } from '../tools/tool';
import { pointsOf } from '../vectors';
import type { Sketch } from '../view/sketch';
import { byId, make, setText } from './dom';
import { type Facts, FactTable, fixed, pointText } from './facts';

const MOST_QUERIES = 20;

function boundsText({ bounds }: AgentReport): string {
  if (!bounds) return 'none';
  const corners = [...new Set(bounds.corners.map((corner) => `(${pointText(corner)})`))];
  return `within ${fixed(bounds.radius)} of ${corners.join(' ')}`;
}

function factsOf(query: AgentReport | undefined): Facts {
  if (!query) return { Query: 'none' };
  const points = pointsOf(query.points);
  const length = points.slice(1).reduce((sum, [x, , z], i) => sum + Math.hypot(x - points[i][0], z - points[i][2]), 0);
  return {
    Path: points.length ? `${fixed(length)} long, ${points.length} points` : 'none',
    Query: typeof query.type === 'number' ? `custom ${query.type}` : query.type.replace('_', ' '),
    Status: query.status,
    Destination: query.destination ? pointText(query.destination) : 'none',
    Bounds: boundsText(query),
    Description: query.description || undefined,
  };
}

export function inspector({ app, look }: Bench): (bodies: Body[], sketch: Sketch) => void {
  const [agent, others] = [new FactTable('Agent'), new FactTable('Queries')];
  const title = make('h2');
  byId('agent').append(title, agent.element);
  byId('queries').append(make('h2', {}, 'Queries in this frame'), others.element);
  return (bodies, sketch) => {
    const selected = bodies.filter(({ id }) => app.selection.has(id));
    byId('agent').hidden = !selected.length;
    setText(title, selected.length === 1 ? `Agent ${indexOf(selected[0].id)}` : `${selected.length} agents`);
    if (selected.length === 1) {
      const { id, state, position, velocity, radius } = selected[0];
      const query = app.subject.queryOf(id);
      agent.show({
        State: state,
        Position: pointText(position),
        Speed: fixed(Math.hypot(...velocity)),
        Radius: fixed(radius),
        ...factsOf(query),
      });
      sketch.ring(position, 1.5 * radius, look.colors.selection);
      if (query) sketch.way(query.points, app.subject.mesh, look.colors.selection);
      if (query?.bounds) sketch.outline(query.bounds.corners, query.bounds.radius, look.colors.goal);
      if (query?.destination) sketch.mark(query.destination, look.colors.goal, 7);
    } else {
      const counts: Record<string, number> = {};
      for (const { state } of selected) counts[state] = (counts[state] ?? 0) + 1;
      agent.show(counts);
    }
    const queries = app.playback?.queries ?? [];
    const lines = queries.slice(0, MOST_QUERIES).map((query) =>
      Object.entries(factsOf(query))
        .flatMap(([name, fact]) => (fact ? `${name}: ${fact}` : []))
        .join('\n'),
    );
    byId('queries').hidden = !queries.length;
    others.show({
      ...Object.fromEntries(lines.entries()),
      More: Math.max(queries.length - MOST_QUERIES, 0) || undefined,
    });
  };
}
