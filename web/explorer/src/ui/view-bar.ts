// The choice of camera, and the cut by height.
import type { Bench } from '../tools/tool';
import { button, byId, make, type Refresh, setText } from './dom';
import { fixed } from './facts';

const NOTCHES = 1000;

export function viewBar({ app, stage }: Bench): Refresh {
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
    action('Fit', () => stage.fit(), 'F'),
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
