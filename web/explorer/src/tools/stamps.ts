// Obstacles and tag volumes.
import type { Vec3 } from 'byway';
import type { SceneStamp } from '../scene/scene';
import { checkbox, choice, elementsOf, numberInput, onChange } from '../ui/inputs';
import { plus, raised } from '../vectors';
import { FAINT, type Sketch } from '../view/sketch';
import type { PlacedStamp } from '../world/edits';
import type { World } from '../world/world';
import { atHeight, pickStamp } from './picking';
import type { Bench, Drag, Pointer, Tool } from './tool';

const SIZE = { min: 0.001 };

function shapeForm(width: number) {
  const kind = choice('Shape', { box: 'Box', cylinder: 'Cylinder' });
  const [x, z, y] = [
    numberInput('Width', width, SIZE),
    numberInput('Depth', width, SIZE),
    numberInput('Height', 1.5, SIZE),
  ];
  const angle = numberInput('Angle', 0, { min: -Infinity });
  onChange(kind, (value) => (z.element.hidden = angle.element.hidden = value !== 'box'));
  return {
    elements: elementsOf(kind, x, z, y, angle),
    standingAt(point: Vec3): SceneStamp {
      const center = raised(point, y.value / 2);
      if (kind.value === 'box') return { shape: 'box', center, size: [x.value, y.value, z.value], angle: angle.value };
      return { shape: 'cylinder', center, radius: x.value / 2, height: y.value };
    },
    outline(point: Vec3, sketch: Sketch): void {
      if (kind.value !== 'box') {
        sketch.ring(point, x.value / 2, FAINT);
        return;
      }
      const [cos, sin] = [Math.cos((angle.value * Math.PI) / 180), Math.sin((angle.value * Math.PI) / 180)];
      const signs = [
        [1, 1],
        [1, -1],
        [-1, -1],
        [-1, 1],
        [1, 1],
      ];
      sketch.line(
        signs.map(([u, v]) => plus(plus(point, [cos, 0, sin], (u * x.value) / 2), [-sin, 0, cos], (v * z.value) / 2)),
        FAINT,
      );
    },
  };
}

/** It slides at the height at which it was taken hold of. */
function dragStamp(world: World, first: PlacedStamp, grip: Pointer): Drag {
  const { center } = first.spec;
  const from = atHeight(grip.ray, center[1]);
  let stamp = first;
  return {
    move({ ray }) {
      const to = atHeight(ray, center[1]);
      if (!from || !to) return;
      const moved = world.edits.addStamp({ ...stamp.spec, center: plus(center, plus(to, from, -1)) }, world.time);
      world.edits.removeStamp(stamp);
      stamp = moved;
      world.commit();
    },
  };
}

function stampTool({ app }: Bench, form: ReturnType<typeof shapeForm>, tagOf?: () => number | 'hole') {
  const all = () => app.world.mesh.stamps().filter(({ volume }) => !volume === !tagOf);
  const pick = (pointer: Pointer) => {
    const stamp = pickStamp(pointer, all());
    return stamp && app.world.edits.find(stamp);
  };
  return {
    hint: 'Click to place one, drag one to move it, and Shift-click to remove it.',
    edits: true,
    press(pointer) {
      const stamp = pick(pointer);
      return stamp && !pointer.shift ? dragStamp(app.world, stamp, pointer) : undefined;
    },
    click(pointer) {
      const { world } = app;
      const stamp = pick(pointer);
      if (!pointer.shift) {
        // A volume begins under the ground, so that it holds that where it is uneven.
        const spec = form.standingAt(raised(pointer.point, tagOf ? -world.mesh.info.agentMaxClimb / 2 : 0));
        world.edits.addStamp({ ...spec, tag: tagOf?.() }, world.time);
      } else if (stamp) world.edits.removeStamp(stamp);
      world.commit();
    },
    show(pointer, sketch) {
      if (pointer && !pick(pointer)) form.outline(pointer.point, sketch);
      return { Placed: all().length };
    },
  } satisfies Partial<Tool>;
}

export function obstacleTool(bench: Bench): Tool {
  const form = shapeForm(2);
  return {
    ...stampTool(bench, form),
    name: 'Obstacle',
    icon: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
    options: form.elements,
  };
}

export function volumeTool(bench: Bench): Tool {
  const { app } = bench;
  const form = shapeForm(4);
  const tag = numberInput('Tag', 1, { max: 2 ** 32 - 2, whole: true });
  const cost = numberInput('Cost of the tag', 1, { min: 1e-6, max: 1e6 });
  const [isForbidden, isHole] = [checkbox('The tag is forbidden'), checkbox('Make a hole')];
  const setRule = () => {
    const { scene, roster } = app.world;
    const others = (scene.forbid ?? []).filter((other) => other !== tag.value);
    scene.costs = { ...scene.costs, [tag.value]: cost.value };
    scene.forbid = isForbidden.value ? [...others, tag.value] : others;
    roster.applyRules();
  };
  const showRule = () => {
    cost.value = app.world.scene.costs?.[tag.value] ?? 1;
    isForbidden.value = app.world.scene.forbid?.includes(tag.value) ?? false;
  };
  const rule = [onChange(cost, () => app.attempt(setRule)), onChange(isForbidden, () => app.attempt(setRule))];
  return {
    ...stampTool(bench, form, () => (isHole.value ? 'hole' : tag.value)),
    name: 'Volume',
    icon: 'M3 12V4h8l10 10-8 8zM7.5 8.5h.01',
    options: [...form.elements, onChange(tag, showRule), ...rule, isHole.element],
    reset: showRule,
  };
}
