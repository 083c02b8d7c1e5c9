// Opening and saving, and what is open.
import type { App } from '../app';
import { openFiles } from '../files/open';
import { MESH_FORMATS, saveMesh, saveScene } from '../files/save';
import type { BakePanel } from './bake-panel';
import { button, make, type Refresh, row, section } from './dom';
import { FactTable, fixed } from './facts';
import { choice } from './inputs';

function acceptDrops(open: (files: File[]) => void): void {
  const mark = (isOver: boolean) => document.body.classList.toggle('dropping', isOver);
  addEventListener('dragover', (event) => {
    event.preventDefault();
    mark(true);
  });
  addEventListener('dragleave', () => mark(false));
  addEventListener('drop', (event) => {
    event.preventDefault();
    mark(false);
    open([...(event.dataTransfer?.files ?? [])]);
  });
}

export function filePanel(app: App, baking: BakePanel): { element: HTMLElement; refresh: Refresh } {
  const objIs = choice('Open OBJ as', { level: 'Level', navmesh: 'Navmesh' });
  const open = (files: File[]) =>
    app.attempt(() => openFiles(app, files, { objIs: objIs.value, bake: (levels) => baking.open(levels) }));
  const picker = make('input', { id: 'picker', type: 'file', multiple: true, hidden: true });
  picker.onchange = () => {
    open([...(picker.files ?? [])]);
    picker.value = '';
  };
  acceptDrops(open);
  const scene = button(
    'Scene',
    () => app.attempt(() => saveScene(app.world)),
    'Save the scene, and the mesh that it names',
  );
  const saves = MESH_FORMATS.map((format) => {
    const save = () => app.subject.mesh && saveMesh(app.subject.mesh, app.subject.name, format);
    return button(`.${format}`, () => app.attempt(save), 'Save the mesh');
  });
  const facts = new FactTable('Mesh');
  const opener = row(
    button('Open…', () => picker.click(), 'Ctrl+O'),
    make('p', {}, 'or drop a level, navmesh, scene or recording'),
  );
  return {
    element: section(
      'Files',
      true,
      opener,
      picker,
      objIs.element,
      row(make('span', {}, 'Save as')),
      row(...saves, scene),
      facts.element,
    ),
    refresh() {
      const { name, mesh } = app.subject;
      const info = mesh?.info;
      scene.disabled = !!app.playback;
      for (const save of saves) save.disabled = !mesh;
      facts.show({
        File: name,
        Polygons: info?.polygonCount,
        Islands: info?.islandCount,
        Tiles: info?.tileCount,
        Area: info && fixed(info.area, 1),
      });
    },
  };
}
