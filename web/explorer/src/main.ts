import { init } from 'byway/full';
import { App } from './app';
import { openDemo } from './demo';
import { messageOf } from './errors';
import { follow } from './replay/follow';
import { BakePanel } from './ui/bake-panel';
import { banner } from './ui/banner';
import { crowdPanel } from './ui/crowd-panel';
import { byId } from './ui/dom';
import { filePanel } from './ui/file-panel';
import { inspector } from './ui/inspector';
import { listenToKeys } from './ui/keys';
import { colorPanel, layerPanel } from './ui/look-panel';
import { Toolbox } from './ui/toolbox';
import { transport } from './ui/transport';
import { viewBar } from './ui/view-bar';
import { Look } from './view/look';
import { Picture } from './view/picture';
import { Sketch } from './view/sketch';
import { Stage } from './view/stage';

// Time does not leap after a slow frame, or while the page was hidden.
const LONGEST_FRAME = 0.25;

/** While it is paused and nothing changes, the page does no work at all. */
function run(app: App, draw: () => void): void {
  const showMessage = banner(app);
  let last = performance.now();
  let isAwake = false;
  const frame = (now: number) => {
    const seconds = Math.max(0, Math.min((now - last) / 1000, LONGEST_FRAME));
    last = now;
    try {
      if (!app.isPaused && app.subject.advance(seconds * app.speed)) app.changed();
      if (app.isDirty) draw();
    } catch (error) {
      app.isPaused = true;
      app.tell(messageOf(error), true);
    }
    showMessage();
    app.isDirty = false;
    isAwake = !app.isPaused;
    if (isAwake) requestAnimationFrame(frame);
  };
  app.wake = () => {
    if (isAwake) return;
    [isAwake, last] = [true, performance.now()];
    requestAnimationFrame(frame);
  };
  app.wake();
}

async function start() {
  await init();
  const app = new App();
  const bench = { app, look: new Look(), stage: new Stage(byId('canvas') as HTMLCanvasElement, () => app.changed()) };
  const picture = new Picture(app, bench.stage, bench.look);
  const toolbox = new Toolbox(bench);
  const baking = new BakePanel(app);
  const [files, crowd, layers] = [filePanel(app, baking), crowdPanel(app), layerPanel(bench.look, picture.voronoi)];
  const inspect = inspector(bench);
  const bars = [files.refresh, transport(app), viewBar(bench)];
  byId('panels').append(files.element, baking.element, crowd.element, layers.element, colorPanel(bench.look));
  listenToKeys(bench, toolbox);
  for (const type of ['input', 'change', 'click']) addEventListener(type, () => app.changed());

  const draw = () => {
    picture.settle();
    const [bodies, sketch] = [app.subject.bodies(), new Sketch(bench.stage, picture.origin)];
    for (const refresh of bars) refresh();
    crowd.refresh(bodies);
    toolbox.show(sketch);
    inspect(bodies, sketch);
    picture.show(bodies, sketch);
    layers.refresh();
  };
  run(app, draw);
  app.attempt(async () => {
    await openDemo(baking);
    const recording = new URLSearchParams(location.search).get('follow');
    if (recording !== null) await follow(app, recording);
  });
  return { ...bench, picture };
}

declare global {
  /** For the browser's console, and for tests. */
  var explorer: Awaited<ReturnType<typeof start>>;
}

try {
  globalThis.explorer = await start();
} catch (error) {
  byId('banner').textContent =
    `The explorer needs WebGL 2 and WebAssembly with SIMD, and could not start: ${messageOf(error)}`;
}
