// Which layers are shown, and in which colours. The browser keeps the colours.
export const FILLS = ['tags', 'ground', 'tiles', 'islands'] as const;

export const LAYERS = {
  level: 'Level',
  backs: 'Back faces',
  grid: 'Grid',
  polygons: 'Polygons',
  walls: 'Walls',
  stamps: 'Obstacles',
  links: 'Links',
  agents: 'Agents',
  paths: 'Paths',
  velocities: 'Velocities',
  queries: 'Queries',
  red: 'Red Voronoi',
  black: 'Black Voronoi',
};

export type Layer = keyof typeof LAYERS;

// As #rrggbbaa.
const DEFAULT_COLORS = {
  background: '#e9edf2ff',
  grid: '#66758a70',
  level: '#f4f1ebff',
  ground: '#4f9fd888',
  polygons: '#1b4f7250',
  walls: '#12354fe0',
  agents: '#ff7a1aff',
  selection: '#7b3ff2ff',
  paths: '#ffe27a90',
  goal: '#d63384ff',
  cursor: '#10233aff',
};

export type ColorName = keyof typeof DEFAULT_COLORS;
export const COLOR_NAMES = Object.keys(DEFAULT_COLORS) as ColorName[];

const KEY = 'byway.colors';

export const rgbOf = (color: string): string => color.slice(0, 7);
export const opacityOf = (color: string): number => parseInt(color.slice(7) || 'ff', 16) / 255;

export class Look {
  fill: (typeof FILLS)[number] | 'none' = 'tags';
  readonly layers = new Set<Layer>(['level', 'grid', 'polygons', 'walls', 'stamps', 'links', 'agents', 'paths']);
  /** The ground is shown, and paths are found, for agents of this radius. 0 means the mesh's own. */
  radius = 0;
  readonly colors = { ...DEFAULT_COLORS };

  constructor() {
    try {
      const kept = JSON.parse(localStorage.getItem(KEY) ?? '{}') as Record<string, string>;
      for (const name of COLOR_NAMES) if (/^#[\da-f]{8}$/.test(kept[name])) this.colors[name] = kept[name];
    } catch {
      // Storage may be switched off, and the defaults will do.
    }
  }

  setColors(changes: Partial<typeof DEFAULT_COLORS> = DEFAULT_COLORS): void {
    Object.assign(this.colors, changes);
    try {
      localStorage.setItem(KEY, JSON.stringify(this.colors));
    } catch {
      // They then last until the page is closed.
    }
  }

  isDefault(name: ColorName): boolean {
    return rgbOf(this.colors[name]) === rgbOf(DEFAULT_COLORS[name]);
  }
}
