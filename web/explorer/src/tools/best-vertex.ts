import { pointText } from '../ui/facts';
import { choice, elementsOf, numberInput } from '../ui/inputs';
import { FAINT, GOOD } from '../view/sketch';
import { showPath } from './path';
import { pickByPoint } from './picking';
import type { Bench, Tool } from './tool';

export function bestVertexTool({ app, stage }: Bench): Tool {
  const rule = choice('Best is', { cheapest: 'Cheapest', dearest: 'Dearest' });
  const radius = numberInput('Within', 20);
  return {
    name: 'Best vertex',
    icon: 'M12 3l2.7 5.8 6.3.8-4.6 4.4 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.6l6.3-.8z',
    hint: 'Click to place points of interest, and Shift-click to remove one. The search spreads from the cursor.',
    edits: true,
    options: elementsOf(rule, radius),
    click(pointer) {
      const { world } = app;
      const loose = world.mesh.graph().vertices.filter(({ linkCount }) => !linkCount);
      const picked = pickByPoint(stage, pointer, loose, ({ position }) => position);
      if (!pointer.shift) world.mesh.addVertex(pointer.point, { stitch: true });
      else if (picked) world.mesh.removeVertex(picked.id);
      world.commit();
    },
    show(pointer, sketch) {
      if (!pointer) return {};
      const { query, traversal } = app.world;
      let offered = 0;
      const path = query.findBestVertex(
        pointer.point,
        {
          radius: radius.value,
          visited({ vertex }) {
            sketch.mark(vertex.position, GOOD, 8);
            offered++;
            return rule.value === 'cheapest' ? 'take_and_stop' : 'take';
          },
        },
        { traversal, wantSurface: true },
      );
      sketch.ring(pointer.point, radius.value, FAINT, 96);
      const best = app.world.mesh.graph().vertices.find(({ id }) => id === path.vertex);
      return { ...showPath(path, sketch), Vertex: best && pointText(best.position), Offered: offered };
    },
  };
}
