import type { App } from '../app';
import type { Body } from '../subject';
import { section } from './dom';
import { FactTable } from './facts';
import { checkbox, onChange } from './inputs';

export function crowdPanel(app: App): { element: HTMLElement; refresh: (bodies: Body[]) => void } {
  const facts = new FactTable('Crowd');
  const [patrols, mang] = [checkbox('Walk back and forth'), checkbox('Plan round other agents')];
  const setPatrols = (isOn: boolean) => {
    const { world } = app;
    world.patrols = isOn;
    for (const { id, state } of world.bodies()) if (isOn && state === 'arrived') world.roster.turnBack(id);
  };
  const setPlanner = (isOn: boolean) => {
    app.world.scene.planner = isOn ? 'mang' : undefined;
    app.world.roster.applyRules();
  };
  const options = [
    onChange(patrols, (isOn) => app.attempt(() => setPatrols(isOn))),
    onChange(mang, (isOn) => app.attempt(() => setPlanner(isOn))),
  ];
  return {
    element: section('Crowd', true, ...options, facts.element),
    refresh(bodies) {
      const count = (...states: Body['state'][]) => bodies.filter(({ state }) => states.includes(state)).length;
      for (const option of options) option.hidden = !!app.playback;
      [patrols.value, mang.value] = [app.world.patrols, app.world.plansAmongAgents];
      facts.show({
        Agents: bodies.length,
        'Under way': count('planning', 'moving', 'crossing', 'steered'),
        Arrived: count('arrived', 'left'),
        'In trouble': count('blocked', 'escaping', 'stranded') || undefined,
      });
    },
  };
}
