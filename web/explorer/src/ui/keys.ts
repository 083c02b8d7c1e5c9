import { removeAgents, selectAll } from '../tools/orders';
import type { Bench } from '../tools/tool';
import { byId } from './dom';
import type { Toolbox } from './toolbox';
import { step } from './transport';
import { fitView } from './view-bar';

export function listenToKeys(bench: Bench, toolbox: Toolbox): void {
  const { app, stage } = bench;
  const actions = new Map<string, () => unknown>([
    [' ', () => (app.isPaused = !app.isPaused)],
    ['.', () => step(app, 1)],
    [',', () => step(app, -1)],
    ['t', () => stage.setTop(!stage.isTop)],
    ['f', () => fitView(bench)],
    ['delete', () => removeAgents(app, app.selection)],
    ['ctrl+a', () => selectAll(app)],
    ['ctrl+o', () => byId('picker').click()],
    [
      'escape',
      () => {
        app.selection.clear();
        app.goal = undefined;
        app.tell(undefined);
        toolbox.reset();
      },
    ],
  ]);
  addEventListener('keydown', (event) => {
    const action = actions.get((event.ctrlKey || event.metaKey ? 'ctrl+' : '') + event.key.toLowerCase());
    // Space presses the control that has the focus.
    const owners =
      event.key === ' ' ? 'input, select, summary, button:focus-visible' : 'select, [type=text], [type=number]';
    if (!action || event.altKey || (event.target instanceof Element && event.target.matches(owners))) return;
    event.preventDefault();
    app.attempt(action);
  });
  // A button that was pressed with the mouse gives the keys back.
  addEventListener('click', ({ detail }) => {
    if (detail && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  });
}
