// The bar of time: pause, step and speed, and for a recording its timeline.
import type { App } from '../app';
import { button, byId, make, type Refresh, setText } from './dom';
import { fixed } from './facts';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

export function step(app: App, direction: 1 | -1): void {
  app.isPaused = true;
  if (direction === 1) app.subject.step();
  else app.playback?.seek(app.playback.frameNumber - 1);
}

export function transport(app: App): Refresh {
  const action = (name: string, act: () => unknown, title?: string) => button(name, () => app.attempt(act), title);
  const pause = action('Pause', () => (app.isPaused = !app.isPaused), 'Space');
  const back = action('Back', () => step(app, -1), 'Comma');
  const live = action('Live', () => {
    app.isPaused = false;
    if (app.playback) app.playback.staysAtEnd = true;
  });
  const close = action('Close', () => app.setPlayback(undefined), 'Return to the scene');
  const speed = make(
    'select',
    { ariaLabel: 'Rate' },
    ...SPEEDS.map((rate) => make('option', { value: String(rate), selected: rate === 1 }, `${rate}×`)),
  );
  speed.onchange = () => (app.speed = Number(speed.value));
  const timeline = make('input', { type: 'range', ariaLabel: 'Timeline', min: '0' });
  timeline.oninput = () => {
    app.isPaused = true;
    app.attempt(() => app.playback?.seek(timeline.valueAsNumber));
  };
  const [clock, frame] = [make('span', { id: 'clock' }), make('span', { id: 'frame' })];
  pause.className = 'primary';
  byId('transport').append(
    pause,
    back,
    action('Step', () => step(app, 1), 'Full stop'),
    action('Restart', () => app.restart()),
    speed,
    clock,
    timeline,
    frame,
    live,
    close,
  );
  return () => {
    const { playback } = app;
    setText(pause, app.isPaused ? 'Play' : 'Pause');
    setText(clock, `${fixed(app.subject.time)} s`);
    back.hidden = timeline.hidden = frame.hidden = close.hidden = !playback;
    live.hidden = !playback?.isLive;
    byId('transport').classList.toggle('wide', !!playback);
    if (!playback) return;
    live.ariaPressed = String(playback.staysAtEnd);
    timeline.max = String(playback.frameCount - 1);
    timeline.valueAsNumber = playback.frameNumber;
    setText(frame, `${playback.frameNumber + 1} / ${playback.frameCount}`);
  };
}
