// What stands still round the mesh: the level, its light and the grid.
import type { Geometry } from 'byway';
import {
  type Box3,
  BufferAttribute,
  BufferGeometry,
  DirectionalLight,
  DoubleSide,
  FrontSide,
  Group,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshLambertMaterial,
  Plane,
  ShapeUtils,
  Vector2,
  Vector3,
} from 'three';
import { focusOf } from './focus';
import { type Look, opacityOf, rgbOf } from './look';

/** Numbers of the corners, three for each triangle. The face may be concave. */
function triangulate(corners: Vector3[]): number[] {
  if (corners.length === 3) return [0, 1, 2];
  const normal = new Vector3();
  for (let i = 2; i < corners.length; i++)
    normal.add(corners[i - 1].clone().sub(corners[0]).cross(corners[i].clone().sub(corners[0])));
  const extents = normal.toArray().map(Math.abs);
  const axis = extents.indexOf(Math.max(...extents));
  const flat = corners.map(
    (corner) => new Vector2(corner.getComponent((axis + 1) % 3), corner.getComponent((axis + 2) % 3)),
  );
  // They come in an order of their own, but have to face the way that the face does.
  return ShapeUtils.triangulateShape(flat, []).flatMap((triangle) =>
    ShapeUtils.area(triangle.map((i) => flat[i])) * normal.getComponent(axis) < 0 ? triangle.toReversed() : triangle,
  );
}

function trianglesOf(level: Geometry[], origin: Vector3): Float32Array {
  const positions: number[] = [];
  for (const { vertices, indices, faceSizes } of level) {
    for (let at = 0, face = 0; at < indices.length; face++) {
      const corners = Array.from({ length: faceSizes?.[face] ?? 3 }, () =>
        new Vector3().fromArray(vertices as ArrayLike<number>, 3 * indices[at++]).sub(origin),
      );
      for (const corner of triangulate(corners)) positions.push(...corners[corner].toArray());
    }
  }
  return Float32Array.from(positions);
}

const GRID_CELLS = 50;
const TO_SUN = new Vector3(0.5, 0.85, 0.22).normalize();

/** Lines one unit apart, which fade towards a rim `GRID_CELLS` from the middle. */
function makeGrid(): BufferGeometry {
  const [positions, colors]: number[][] = [[], []];
  const add = (x: number, z: number) => {
    positions.push(x, 0, z);
    colors.push(1, 1, 1, Math.max(0, 1 - Math.hypot(x, z) / GRID_CELLS));
  };
  for (let line = -GRID_CELLS; line <= GRID_CELLS; line++) {
    for (let from = -GRID_CELLS; from < GRID_CELLS; from += 10) {
      for (const along of [from, from + 10]) add(line, along);
      for (const along of [from, from + 10]) add(along, line);
    }
  }
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(Float32Array.from(positions), 3))
    .setAttribute('color', new BufferAttribute(Float32Array.from(colors), 4));
}

export class Scenery {
  readonly object = new Group();
  readonly level = new Mesh(
    new BufferGeometry(),
    new MeshLambertMaterial({ flatShading: true, transparent: true, forceSinglePass: true }),
  );
  readonly #sun = new DirectionalLight('#fff6e8', 2.1);
  readonly #grid = new LineSegments(
    makeGrid(),
    new LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
  #hasLevel = false;
  #lit = '';

  constructor() {
    this.level.renderOrder = -1;
    this.#grid.renderOrder = -2;
    this.level.castShadow = this.level.receiveShadow = this.#sun.castShadow = true;
    this.level.material.clipShadows = true;
    this.#sun.shadow.mapSize.set(2048, 2048);
    this.#sun.shadow.autoUpdate = false;
    this.object.add(
      this.level,
      this.#grid,
      this.#sun,
      this.#sun.target,
      new HemisphereLight('#e4edff', '#a39d94', 1.6),
    );
  }

  /** `bounds` grow to hold the level, which is drawn lower by `sink`. Returns the part of them to look at. */
  set(level: Geometry[], bounds: Box3, sink: number): Box3 {
    const origin = bounds.getCenter(this.level.position);
    this.level.geometry.dispose();
    const corners = new BufferAttribute(trianglesOf(level, origin), 3);
    this.level.geometry = new BufferGeometry().setAttribute('position', corners);
    origin.y -= sink;
    this.#hasLevel = level.length > 0;
    if (level.length) bounds.expandByObject(this.level);
    const focus = focusOf(corners, origin, bounds);
    const size = focus.getSize(new Vector3());
    const cell = 10 ** Math.floor(Math.log10(Math.max(size.x, size.z, 1e-3) / 8));
    this.#grid.scale.setScalar(cell);
    focus.getCenter(this.#grid.position).divideScalar(cell).round().multiplyScalar(cell).setY(bounds.min.y);
    const reach = size.length() / 2;
    this.#sun.position.copy(focus.getCenter(this.#sun.target.position)).addScaledVector(TO_SUN, 2 * reach);
    const { shadow } = this.#sun;
    Object.assign(shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: reach,
      far: 3 * reach,
    });
    shadow.camera.updateProjectionMatrix();
    [shadow.bias, this.#lit] = [-0.002, ''];
    return focus;
  }

  show({ layers, colors }: Look, cut: number): void {
    // Without their back faces, ceilings and near walls let one see into rooms, and let the sun in.
    const { material } = this.level;
    const side = layers.has('backs') ? DoubleSide : FrontSide;
    material.needsUpdate = side !== material.side;
    material.side = material.shadowSide = side;
    // Shadows tell floors apart. Only the level casts them, so they seldom need drawing.
    const lit = [cut, side, layers.has('level')].join();
    this.#sun.shadow.needsUpdate ||= this.#hasLevel && lit !== this.#lit;
    this.#lit = lit;
    material.clippingPlanes = cut === Infinity ? [] : [new Plane(new Vector3(0, -1, 0), cut)];
    for (const [name, object] of [
      ['level', this.level],
      ['grid', this.#grid],
    ] as const) {
      object.visible = layers.has(name);
      object.material.color.set(rgbOf(colors[name]));
      object.material.opacity = opacityOf(colors[name]);
    }
    this.level.visible &&= this.#hasLevel;
    material.depthWrite = material.opacity === 1;
  }
}
