// Every setting of a bake.
import { type BakeSettings, defaultBakeSettings } from 'byway';
import type { BakeOrder } from '../bake/baker';
import type { Placing } from '../files/level';
import { checkbox, choice, elementsOf, numberInput, textInput } from './inputs';

const LABELS: Record<keyof BakeSettings, string> = {
  agentRadius: 'Agent radius',
  agentHeight: 'Agent height',
  agentMaxClimb: 'Max climb',
  agentMaxSlope: 'Max slope',
  cellSize: 'Cell size',
  cellHeight: 'Cell height',
  regionMinSize: 'Min region size',
  regionMergeSize: 'Region merge size',
  edgeMaxLen: 'Max edge length',
  edgeMaxError: 'Max edge error',
  vertsPerPoly: 'Verts per polygon',
  detailSampleDistance: 'Detail sample distance',
  detailSampleMaximumError: 'Detail max error',
};

// For agents of the size that scenes have by default.
const FIRST_SETTINGS = { agentRadius: 0.3, agentMaxClimb: 0.4, cellSize: 0.15 };

const itemsOf = (text: string): string[] => text.split(';').filter((item) => item.trim());

function readPoints(text: string): number[][] {
  return itemsOf(text).map((item) => {
    const point = item
      .trim()
      .split(/[\s,]+/)
      .map(Number);
    if (point.length !== 3 || !point.every(Number.isFinite))
      throw new Error(`Reachable from: "${item.trim()}" must be x, y, z`);
    return point;
  });
}

export function bakeForm() {
  const first = { ...defaultBakeSettings(), ...FIRST_SETTINGS };
  const numbers = (Object.keys(LABELS) as (keyof BakeSettings)[]).map((key) => ({
    key,
    input: numberInput(LABELS[key], first[key]),
  }));
  const up = choice('Up axis', { y: 'Y', z: 'Z' });
  const scale = numberInput('Scale', 1);
  const tags = textInput('Tags by name', 'road*=1; mud=2');
  const seeds = textInput('Reachable from', 'x, y, z; x, y, z');
  const wantsIndex = checkbox('Build the path index');
  return {
    elements: elementsOf(...numbers.map(({ input }) => input), up, scale, tags, seeds, wantsIndex),
    placing: (): Placing => ({ up: up.value, scale: scale.value, tags: tags.value }),
    order(): Omit<BakeOrder, 'level'> {
      const settings = Object.fromEntries(numbers.map(({ key, input }) => [key, input.value]));
      return { options: { ...settings, reachableFrom: readPoints(seeds.value) }, wantsIndex: wantsIndex.value };
    },
  };
}
