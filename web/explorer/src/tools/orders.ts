// What buttons, keys and clicks do to agents, whichever tool is in hand.
import type { Id, Vec3 } from 'byway';
import type { App } from '../app';
import { isPresent } from '../subject';

export function selectAll(app: App): void {
  for (const { id } of app.subject.bodies().filter(isPresent)) app.selection.add(id);
}

export function removeAgents(app: App, ids: Iterable<Id>): void {
  if (app.playback) return;
  for (const id of [...ids]) {
    app.world.roster.remove(id);
    app.selection.delete(id);
  }
}

export function removeRandomAgent(app: App): void {
  const ids = [...app.world.roster.members.keys()];
  removeAgents(app, ids.splice(Math.floor(Math.random() * ids.length), 1));
}

/** Sends the selected agents, or else all, to the ground that is nearest to a point. */
export function send(app: App, point: Vec3): void {
  if (app.playback) return;
  const { world, selection } = app;
  const hit = world.query.nearestPoint(point, { snapDistance: Infinity });
  if (hit.status !== 'found') return;
  world.patrols = false;
  world.roster.send(selection.size ? selection : world.roster.members.keys(), hit.position, app.sendsFlocks);
  app.goal = hit.position;
}
