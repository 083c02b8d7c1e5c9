// Layers and colours.
import { COLOR_NAMES, type ColorName, type Layer, LAYERS, type Look, opacityOf, rgbOf } from '../view/look';
import type { Voronoi } from '../view/voronoi';
import { button, make, type Refresh, row, section, setText } from './dom';
import { checkbox, choice, numberInput, onChange } from './inputs';

const SOURCES = {
  crowd: "The Voronoi graph is the crowd's own, from its last round.",
  built: 'The Voronoi graph is built for show: no agent plans on this one.',
};

export function layerPanel(look: Look, voronoi: Voronoi): { element: HTMLElement; refresh: Refresh } {
  const note = make('p', { id: 'voronoi' });
  const fill = choice<Look['fill']>('Fill', {
    tags: 'Tags',
    ground: 'Plain',
    tiles: 'Tiles',
    islands: 'Islands',
    none: 'None',
  });
  const radius = numberInput('Ground for radius', 0);
  radius.element.title = "Shows the ground, and finds paths, for larger agents. 0 means the mesh's own radius.";
  const boxes = (Object.keys(LAYERS) as Layer[]).map((layer) =>
    onChange(checkbox(LAYERS[layer], look.layers.has(layer)), (isShown) =>
      isShown ? look.layers.add(layer) : look.layers.delete(layer),
    ),
  );
  const element = section(
    'Layers',
    true,
    onChange(fill, (value) => (look.fill = value)),
    onChange(radius, (value) => (look.radius = value)),
    make('div', { className: 'columns' }, ...boxes),
    note,
  );
  return { element, refresh: () => setText(note, voronoi.source ? SOURCES[voronoi.source] : '') };
}

function colorRow(look: Look, name: ColorName): HTMLElement {
  const hue = make('input', { type: 'color', ariaLabel: `Colour of ${name}`, value: rgbOf(look.colors[name]) });
  const opacity = make('input', { type: 'range', ariaLabel: `Opacity of ${name}`, min: '0', max: '255' });
  opacity.valueAsNumber = Math.round(255 * opacityOf(look.colors[name]));
  hue.oninput = opacity.oninput = () =>
    look.setColors({ [name]: hue.value + opacity.valueAsNumber.toString(16).padStart(2, '0') });
  return make('div', { className: 'color' }, make('span', {}, name), opacity, hue);
}

export function colorPanel(look: Look): HTMLElement {
  const rows = () => COLOR_NAMES.map((name) => colorRow(look, name));
  const list = make('div', {}, ...rows());
  const reset = button('Reset colours', () => {
    look.setColors();
    list.replaceChildren(...rows());
  });
  return section('Colours', false, list, row(reset));
}
