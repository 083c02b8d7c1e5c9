// One layer of triangles or lines from the library, as something that three.js draws.
import type { Vec3 } from 'byway';
import { BufferAttribute, BufferGeometry, Color, DoubleSide, Mesh, MeshBasicMaterial, SRGBColorSpace } from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';
import { opacityOf, rgbOf } from './look';

export interface Ink {
  positions: Float32Array;
  /** Red, green, blue and opacity of each vertex. */
  colors: Uint8Array;
}

export interface SheetStyle {
  /** Of its lines, in pixels. Without it, the sheet has triangles. */
  width?: number;
  /** Higher ones are drawn later. */
  order: number;
  showsThrough?: boolean;
}

const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => new Color().setRGB(byte / 255, 0, 0, SRGBColorSpace).r);

function linearOf(colors: Uint8Array): Float32Array {
  const linear = new Float32Array((colors.length / 4) * 3);
  for (let from = 0, to = 0; from < colors.length; from++) if (from % 4 < 3) linear[to++] = LINEAR[colors[from]];
  return linear;
}

export class Sheet {
  readonly object: LineSegments2 | Mesh<BufferGeometry, MeshBasicMaterial>;
  vertexCount = 0;

  constructor({ width, order, showsThrough }: SheetStyle) {
    const common = {
      transparent: true,
      depthWrite: false,
      depthTest: !showsThrough,
      side: DoubleSide,
      vertexColors: true,
    };
    const bias = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 };
    this.object = width
      ? new LineSegments2(new LineSegmentsGeometry(), new LineMaterial({ ...common, ...bias, linewidth: width }))
      : new Mesh(new BufferGeometry(), new MeshBasicMaterial({ ...common, ...bias, forceSinglePass: true }));
    this.object.renderOrder = order;
    this.object.frustumCulled = false;
    this.object.visible = false;
  }

  /** The positions count from `origin`. */
  set(ink: Ink | undefined, origin: Vec3): void {
    this.vertexCount = (ink?.positions.length ?? 0) / 3;
    this.object.visible = this.vertexCount > 0;
    if (!ink || !this.vertexCount) return;
    this.object.position.set(...origin);
    this.object.geometry.dispose();
    if (this.object instanceof LineSegments2) {
      this.object.geometry = new LineSegmentsGeometry().setPositions(ink.positions).setColors(linearOf(ink.colors));
    } else {
      this.object.geometry = new BufferGeometry()
        .setAttribute('position', new BufferAttribute(ink.positions, 3))
        .setAttribute('color', new BufferAttribute(linearOf(ink.colors), 3));
    }
  }

  /** Gives it one colour in place of the library's, or with `keepsHues` only that colour's opacity. */
  tint(color: string, keepsHues = false): void {
    const { material } = this.object;
    material.needsUpdate = material.vertexColors !== keepsHues;
    material.vertexColors = keepsHues;
    material.color.set(keepsHues ? 'white' : rgbOf(color));
    material.opacity = opacityOf(color);
  }
}
