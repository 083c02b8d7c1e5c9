// The row of tools, and the card of the one in hand.
import { agentTool, brushTool } from '../tools/agents';
import { bestVertexTool } from '../tools/best-vertex';
import { Hand } from '../tools/hand';
import { linkTool } from '../tools/link';
import { pathTool } from '../tools/path';
import { nearestTool, rayTool } from '../tools/probes';
import { inspectTool, selectTool, sendTool } from '../tools/select';
import { obstacleTool, volumeTool } from '../tools/stamps';
import type { Bench, Tool } from '../tools/tool';
import type { Sketch } from '../view/sketch';
import { button, byId, make } from './dom';
import { FactTable } from './facts';

const MAKERS = [
  inspectTool,
  pathTool,
  nearestTool,
  rayTool,
  bestVertexTool,
  obstacleTool,
  volumeTool,
  linkTool,
  agentTool,
  brushTool,
  selectTool,
  sendTool,
];
const SVG = 'http://www.w3.org/2000/svg';

function iconOf(tool: Tool): SVGElement {
  const icon = document.createElementNS(SVG, 'svg');
  icon.setAttribute('viewBox', '0 0 24 24');
  icon.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', tool.icon);
  return icon;
}

export class Toolbox {
  readonly #buttons = new Map<Tool, HTMLButtonElement>();
  readonly #first: Tool;
  readonly #hand: Hand;
  readonly #result = new FactTable('Result');
  #visit = 0;

  constructor(private readonly bench: Bench) {
    const tools = MAKERS.map((maker) => maker(bench));
    for (const tool of tools) {
      const choose = button(tool.name, () => this.#take(tool));
      choose.prepend(iconOf(tool));
      this.#buttons.set(tool, byId('tools').appendChild(choose));
    }
    this.#first = tools[0];
    this.#hand = new Hand(bench, this.#first);
    this.#take(this.#first);
  }

  #take(tool: Tool): void {
    this.#hand.tool = tool;
    for (const [other, choose] of this.#buttons) choose.ariaPressed = String(other === tool);
    byId('tool').replaceChildren(
      make('h2', {}, tool.name),
      make('p', {}, tool.hint),
      ...(tool.options ?? []),
      this.#result.element,
    );
    this.bench.app.changed();
  }

  reset(): void {
    for (const tool of this.#buttons.keys()) tool.reset?.();
  }

  show(sketch: Sketch): void {
    const { app, look } = this.bench;
    if (this.#visit !== app.visit) {
      this.#visit = app.visit;
      this.#hand.forget();
      this.reset();
    }
    for (const [tool, choose] of this.#buttons) choose.disabled = !!tool.edits && !!app.playback;
    if (this.#hand.tool.edits && app.playback) this.#take(this.#first);
    const { pointer, tool } = this.#hand;
    const nearest = pointer && app.subject.query?.nearestPoint(pointer.point, { snapDistance: Infinity });
    if (nearest?.status === 'found') sketch.mark(nearest.position, look.colors.cursor, 3);
    if (app.goal && !app.playback) sketch.mark(app.goal, look.colors.goal, 9);
    this.#result.show(tool.show?.(pointer, sketch) ?? {});
  }
}
