// The choice of camera, and the cut by height.
import { Box3, Vector3 } from 'three';
import { DEFAULT_RADIUS } from '../scene/scene';
import type { Bench } from '../tools/tool';
import { button, byId, make, type Refresh, setText } from './dom';
import { fixed } from './facts';

const NOTCHES = 1000;

// Round the selected agents, in their radii.
const ROOM = 25;

/** To the selected agents, or else to the ground. */
export function fitView({ app, stage }: Bench): void {
  const box = new Box3();
  for (const { id, position, radius } of app.subject.bodies()) {
    if (!app.selection.has(id)) continue;
    const side = 2 * ROOM * (radius || DEFAULT_RADIUS);
    box.union(new Box3().setFromCenterAndSize(new Vector3(...position), new Vector3(side, 0, side)));
  }
  stage.fit(box.isEmpty() ? undefined : box);
}

export function viewBar(bench: Bench): Refresh {
  const { app, stage } = bench;
  const action = (name: string, act: () => void, title: string) => button(name, () => app.attempt(act), title);
  const [free, top] = [action('3D', () => stage.setTop(false), 'T'), action('Top', () => stage.setTop(true), 'T')];
  const cut = make('input', {
    type: 'range',
    ariaLabel: 'Cut',
    min: '0',
    max: String(NOTCHES),
    value: String(NOTCHES),
  });
  const height = make('span', { id: 'cut' });
  cut.oninput = () => {
    const { min, max } = stage.bounds;
    const share = cut.valueAsNumber / NOTCHES;
    stage.cut = share === 1 ? Infinity : min.y + share * (max.y - min.y) + stage.span / 1e4;
  };
  byId('views').append(
    free,
    top,
    action('Fit', () => fitView(bench), 'F: to the selected agents, or else to the ground'),
    make('span', {}, 'Cut'),
    cut,
    height,
  );
  return () => {
    [free.ariaPressed, top.ariaPressed] = [String(!stage.isTop), String(stage.isTop)];
    if (stage.cut === Infinity) cut.valueAsNumber = NOTCHES;
    setText(height, stage.cut === Infinity ? 'off' : fixed(stage.cut, 1));
  };
}
