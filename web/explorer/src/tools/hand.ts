// The pointer on the canvas: tells clicks from drags, and hands them to the tool or leaves them to the camera.
import type { Subject } from '../subject';
import type { Pixel } from '../view/stage';
import { removeRandomAgent, send } from './orders';
import { atHeight } from './picking';
import type { Bench, Drag, Pointer, Tool } from './tool';

// A press that strays further than this many pixels is a drag.
const SLACK = 4;

interface Press {
  pixel: Pixel;
  subject: Subject;
  drag?: Drag | undefined;
  hasMoved?: boolean;
}

export class Hand {
  #last: { pixel: Pixel; shift: boolean } | undefined;
  #press: Press | undefined;
  #height: number | undefined;

  constructor(
    private readonly bench: Bench,
    public tool: Tool,
  ) {
    const { app, stage } = bench;
    const listen = (
      type: 'pointerdown' | 'pointermove' | 'pointerup',
      handle: (event: PointerEvent, pointer: Pointer) => void,
    ) => {
      const listener = (event: PointerEvent) => {
        if (event.target !== stage.canvas || !event.isPrimary) return;
        this.#last = { pixel: [event.clientX, event.clientY], shift: event.shiftKey };
        // A file that has finished loading may have replaced what was being dragged.
        if (this.#press?.subject !== app.subject) this.#release();
        app.attempt(() => {
          const { pointer } = this;
          if (pointer) handle(event, pointer);
        });
      };
      // Before the camera's controls hear of it.
      addEventListener(type, listener, { capture: true });
    };
    listen('pointerdown', (event, pointer) => this.#down(event, pointer));
    listen('pointermove', (_, pointer) => this.#move(pointer));
    listen('pointerup', (event, pointer) => this.#up(event, pointer));
    stage.canvas.addEventListener('pointercancel', () => this.#release());
  }

  /** It stays where it left the canvas, so that the panels can be used on what it showed. */
  get pointer(): Pointer | undefined {
    if (!this.#last) return undefined;
    const { app, stage } = this.bench;
    const ray = stage.rayAt(this.#last.pixel);
    const hit = app.subject.query?.castRay(ray.origin, ray.direction);
    const isOnMesh = hit?.status === 'found';
    if (isOnMesh) this.#height = hit.position[1];
    const point = isOnMesh
      ? hit.position
      : atHeight(ray, Math.min(this.#height ?? app.subject.mesh?.info.low[1] ?? 0, stage.cut));
    return point && { ...this.#last, ray, point, isOnMesh };
  }

  forget(): void {
    this.#last = this.#height = undefined;
  }

  #release(): void {
    this.#press = undefined;
    this.bench.stage.controls.enabled = true;
  }

  #down(event: PointerEvent, pointer: Pointer): void {
    const { app, stage } = this.bench;
    if (app.message?.isError === false) app.tell(undefined);
    this.#press = { pixel: pointer.pixel, subject: app.subject };
    if (event.button === 0) this.#press.drag = this.tool.press?.(pointer);
    stage.controls.enabled = !this.#press.drag;
    stage.canvas.setPointerCapture(event.pointerId);
  }

  #move(pointer: Pointer): void {
    const press = this.#press;
    if (!press) return;
    press.hasMoved ||= Math.hypot(pointer.pixel[0] - press.pixel[0], pointer.pixel[1] - press.pixel[1]) > SLACK;
    if (press.hasMoved) press.drag?.move(pointer);
  }

  #up({ button }: PointerEvent, pointer: Pointer): void {
    const press = this.#press;
    this.#release();
    if (!press) return;
    if (press.hasMoved) press.drag?.end?.(pointer);
    else if (button === 0) this.tool.click?.(pointer);
    else if (button === 1) removeRandomAgent(this.bench.app);
    else if (button === 2) send(this.bench.app, pointer.point);
  }
}
