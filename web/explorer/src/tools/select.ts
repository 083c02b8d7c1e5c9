// Picking agents, and sending them somewhere.
import { isPresent } from '../subject';
import { button, byId, row } from '../ui/dom';
import { choice, onChange } from '../ui/inputs';
import { removeAgents, selectAll, send } from './orders';
import { pickAgent } from './picking';
import type { Bench, Drag, Pointer, Tool } from './tool';

function select(bench: Bench, pointer: Pointer): void {
  const { selection } = bench.app;
  const picked = pickAgent(bench, pointer);
  if (!pointer.shift) selection.clear();
  if (picked && !selection.delete(picked.id)) selection.add(picked.id);
}

function dragBox({ app, stage }: Bench, { pixel: [x0, y0] }: Pointer): Drag {
  const box = byId('marquee');
  return {
    move({ pixel: [x, y] }) {
      box.hidden = false;
      const sides = { left: Math.min(x, x0), top: Math.min(y, y0), width: Math.abs(x - x0), height: Math.abs(y - y0) };
      for (const [side, pixels] of Object.entries(sides)) box.style.setProperty(side, `${pixels}px`);
    },
    end({ pixel: [x1, y1], shift }) {
      box.hidden = true;
      if (!shift) app.selection.clear();
      for (const { id, position } of app.subject.bodies().filter(isPresent)) {
        const [x, y] = stage.pixelOf(position);
        if ((x - x0) * (x - x1) <= 0 && (y - y0) * (y - y1) <= 0) app.selection.add(id);
      }
    },
  };
}

export function inspectTool(bench: Bench): Tool {
  return {
    name: 'Inspect',
    icon: 'M5 3l14 8-6.5 2-2.5 7z',
    hint: 'Click an agent to see its state, path and query. Right-click sends the selected agents, or all, to that spot.',
    click: (pointer) => select(bench, pointer),
  };
}

export function selectTool(bench: Bench): Tool {
  const { app } = bench;
  const action = (name: string, act: () => void) => button(name, () => app.attempt(act));
  return {
    name: 'Select',
    icon: 'M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M11 4h2M11 20h2M4 11v2M20 11v2',
    hint: 'Drag a box round agents, or click one. Shift adds to the selection.',
    options: [
      row(
        action('All', () => selectAll(app)),
        action('None', () => app.selection.clear()),
        action('Delete', () => removeAgents(app, app.selection)),
      ),
    ],
    press: (pointer) => dragBox(bench, pointer),
    click: (pointer) => select(bench, pointer),
  };
}

export function sendTool({ app }: Bench): Tool {
  const manner = choice('Travel as', { individuals: 'Individuals', flock: 'A flock' });
  return {
    name: 'Send',
    icon: 'M6 21V4h13l-3 4.5 3 4.5H6',
    hint: 'Click a goal for the selected agents, or for all if none is selected. A right-click does that with any tool.',
    edits: true,
    options: [onChange(manner, (value) => (app.sendsFlocks = value === 'flock'))],
    click: ({ point }) => send(app, point),
  };
}
