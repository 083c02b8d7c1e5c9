import type { Link, Vec3 } from 'byway';
import type { SceneLink } from '../scene/scene';
import { checkbox, elementsOf, numberInput } from '../ui/inputs';
import { FAINT } from '../view/sketch';
import { pickByPoint } from './picking';
import type { Bench, Pointer, Tool } from './tool';

/** For one that came within the mesh's file. */
function describe({ from, to, isOneWay, cost, tag }: Link): SceneLink {
  return { from: from.position, to: to.position, one_way: isOneWay, cost, tag };
}

export function linkTool({ app, stage }: Bench): Tool {
  const isOneWay = checkbox('One way');
  const tag = numberInput('Tag', 0, { max: 2 ** 32 - 2, whole: true });
  let start: Vec3 | undefined;
  const pickEnd = (pointer: Pointer) => {
    const ends = app.world.mesh
      .graph()
      .links.flatMap((link) => (['from', 'to'] as const).map((end) => ({ link, end })));
    return pickByPoint(stage, pointer, ends, ({ link, end }) => link[end].position);
  };
  return {
    name: 'Link',
    icon: 'M5 17C6 5 18 5 19 17M7 19a2 2 0 11-4 0 2 2 0 014 0M21 19a2 2 0 11-4 0 2 2 0 014 0',
    hint: 'Click both ends of a jump, ladder or teleport. Drag an end to move it, and Shift-click it to remove the link.',
    edits: true,
    options: elementsOf(tag, isOneWay),
    press(pointer) {
      const { world } = app;
      const picked = pickEnd(pointer);
      if (!picked || pointer.shift || start) return undefined;
      let { id } = picked.link;
      const spec = world.edits.links.get(id) ?? describe(picked.link);
      return {
        move({ point, isOnMesh }) {
          if (!isOnMesh) return;
          const moved = world.edits.addLink({ ...spec, [picked.end]: point });
          world.edits.removeLink(id);
          id = moved;
          world.commit();
        },
      };
    },
    click(pointer) {
      const { world } = app;
      const [from, picked] = [start, pickEnd(pointer)];
      start = from || pointer.shift ? undefined : pointer.point;
      if (pointer.shift && picked) world.edits.removeLink(picked.link.id);
      if (!pointer.shift && from)
        world.edits.addLink({ from, to: pointer.point, one_way: isOneWay.value, tag: tag.value });
      world.commit();
    },
    show(pointer, sketch) {
      if (start) sketch.mark(start, FAINT, 7);
      if (start && pointer) sketch.line([start, pointer.point], FAINT);
      return { Placed: app.world.mesh.graph().links.length };
    },
    reset: () => (start = undefined),
  };
}
