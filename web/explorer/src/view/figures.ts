// The agents' bodies. Each stands on the library's disc, whose colour tells its state.
import type { Id, Vec3 } from 'byway';
import { CapsuleGeometry, Color, Group, InstancedMesh, Matrix4, MeshLambertMaterial } from 'three';
import type { Body } from '../subject';
import { plus } from '../vectors';
import { type Look, opacityOf, rgbOf } from './look';
import type { Stage } from './stage';

/** In radii. */
export const FIGURE_HEIGHT = 4.4;
const FIGURE_RADIUS = 0.72;
// From afar, figures keep this radius in pixels.
const LEAST_PIXELS = 2.5;

export class Figures {
  readonly object = new Group();
  readonly #shape = new CapsuleGeometry(FIGURE_RADIUS, FIGURE_HEIGHT - 2 * FIGURE_RADIUS, 3, 10).translate(
    0,
    FIGURE_HEIGHT / 2,
    0,
  );
  readonly #material = new MeshLambertMaterial({ transparent: true, emissive: '#301808' });
  #mesh: InstancedMesh | undefined;

  #roomFor(count: number): InstancedMesh {
    if (this.#mesh && this.#mesh.instanceMatrix.count >= count) return this.#mesh;
    this.#mesh?.dispose();
    this.#mesh = new InstancedMesh(this.#shape, this.#material, 2 * count + 1);
    this.#mesh.setColorAt(0, new Color());
    this.#mesh.frustumCulled = false;
    this.object.clear().add(this.#mesh);
    return this.#mesh;
  }

  set(bodies: Body[], selection: Set<Id>, { colors }: Look, stage: Stage, origin: Vec3): void {
    const mesh = this.#roomFor(bodies.length);
    const [plain, selected] = [new Color(rgbOf(colors.agents)), new Color(rgbOf(colors.selection))];
    const matrix = new Matrix4();
    bodies.forEach(({ id, radius, position }, i) => {
      const scale = Math.max(radius, LEAST_PIXELS * stage.pixelSize(position));
      mesh.setMatrixAt(i, matrix.makeScale(scale, scale, scale).setPosition(...plus(position, origin, -1)));
      mesh.setColorAt(i, selection.has(id) ? selected : plain);
    });
    mesh.count = bodies.length;
    mesh.position.set(...origin);
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    this.#material.opacity = opacityOf(colors.agents);
  }
}
