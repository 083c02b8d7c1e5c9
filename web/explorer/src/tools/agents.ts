// Adding and deleting agents, singly or by brush.
import type { Vec3 } from 'byway';
import type { App } from '../app';
import { DEFAULT_RADIUS, DEFAULT_SPEED } from '../scene/scene';
import { isPresent } from '../subject';
import { elementsOf, numberInput } from '../ui/inputs';
import { distance, pointsOf } from '../vectors';
import { BAD, FAINT } from '../view/sketch';
import { removeAgents } from './orders';
import { pickAgent } from './picking';
import type { Bench, Pointer, Tool } from './tool';

const TRIES_PER_DAB = 40;
// Between the centres of brushed agents, in radii.
const SPACING = 2.6;

function agentForm(app: App) {
  const radius = numberInput('Radius', DEFAULT_RADIUS, { min: 0.001 });
  const speed = numberInput('Speed', DEFAULT_SPEED);
  const add = (position: Vec3) => {
    const { roster } = app.world;
    roster.start(roster.add({ position, goal: app.goal, radius: radius.value, speed: speed.value }));
  };
  return { radius, speed, add };
}

export function agentTool(bench: Bench): Tool {
  const { radius, speed, add } = agentForm(bench.app);
  return {
    name: 'Agent',
    icon: 'M13 7a3 3 0 11-6 0 3 3 0 016 0M4 20a6 6 0 0112 0M19 8v6M16 11h6',
    hint: 'Click to add an agent, which heads for the last goal. Shift-click deletes one.',
    edits: true,
    options: elementsOf(radius, speed),
    click(pointer) {
      const picked = pickAgent(bench, pointer);
      if (!pointer.shift) add(pointer.point);
      else if (picked) removeAgents(bench.app, [picked.id]);
    },
    show(pointer, sketch) {
      if (pointer) sketch.ring(pointer.point, radius.value, FAINT);
      return {};
    },
  };
}

export function brushTool({ app }: Bench): Tool {
  const { radius, speed, add } = agentForm(app);
  const size = numberInput('Brush radius', 2, { min: 0.001 });
  let seed = 0;
  const dab = ({ point, shift, isOnMesh }: Pointer) => {
    const bodies = app.world.bodies().filter(isPresent);
    const within = (reach: number) => bodies.filter(({ position }) => distance(position, point) <= reach);
    if (shift) for (const { id } of within(size.value)) removeAgents(app, [id]);
    if (shift || !isOnMesh) return;
    const gap = SPACING * radius.value;
    const taken = within(size.value + gap).map(({ position }) => position);
    const spots = app.world.query.randomPoints(TRIES_PER_DAB, {
      seed: seed++,
      near: { center: point, walkingDistance: size.value },
    });
    for (const spot of pointsOf(spots)) {
      if (taken.some((other) => distance(other, spot) < gap)) continue;
      add(spot);
      taken.push(spot);
    }
  };
  return {
    name: 'Brush',
    icon: 'M12 12h.01M8 9h.01M15 8h.01M16 14h.01M10 16h.01M22 12a10 10 0 11-20 0 10 10 0 0120 0',
    hint: 'Drag to paint agents onto the ground, and Shift-drag to wipe them off.',
    edits: true,
    options: elementsOf(size, radius, speed),
    press(pointer) {
      dab(pointer);
      return { move: dab };
    },
    show(pointer, sketch) {
      if (pointer) sketch.ring(pointer.point, size.value, pointer.shift ? BAD : FAINT);
      return {};
    },
  };
}
