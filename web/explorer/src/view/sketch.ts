// The lines that a tool draws over everything else, for one frame.
import { drawPath, type Mesh, type Vec3 } from 'byway/full';
import { plus, pointAt } from '../vectors';
import type { Ink } from './sheet';
import type { Stage } from './stage';

export const GOOD = '#0f9d58';
export const BAD = '#e5383b';
export const FAINT = '#66758a';

export class Sketch {
  readonly #positions: number[] = [];
  readonly #colors: number[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly origin: Vec3,
  ) {}

  line(points: Vec3[], color: string): void {
    const bytes = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
    for (let i = 1; i < points.length; i++) {
      this.#positions.push(...plus(points[i - 1], this.origin, -1), ...plus(points[i], this.origin, -1));
      this.#colors.push(...bytes, 255, ...bytes, 255);
    }
  }

  /** A line that follows the surface. */
  way(corners: ArrayLike<number>, ground: Mesh | undefined, color: string): void {
    const { origin } = this;
    for (const { positions } of drawPath({ points: Float64Array.from(corners) }, { ground, origin })) {
      for (let i = 0; i < positions.length / 3; i += 2) {
        this.line([plus(pointAt(positions, i), origin), plus(pointAt(positions, i + 1), origin)], color);
      }
    }
  }

  /** Round all that is within `radius` of a convex shape. */
  outline(corners: Vec3[], radius: number, color: string, sides = 48): void {
    const points = Array.from({ length: sides + 1 }, (_, i) => {
      const out: Vec3 = [Math.cos((2 * Math.PI * i) / sides), 0, Math.sin((2 * Math.PI * i) / sides)];
      const along = ([x, , z]: Vec3) => x * out[0] + z * out[2];
      return plus(
        corners.reduce((best, corner) => (along(corner) > along(best) ? corner : best)),
        out,
        radius,
      );
    });
    this.line(points, color);
  }

  ring(center: Vec3, radius: number, color: string, sides = 48): void {
    this.outline([center], radius, color, sides);
  }

  /** A ring whose radius is in pixels. */
  mark(point: Vec3, color: string, pixels = 5): void {
    this.ring(point, pixels * this.stage.pixelSize(point), color, 16);
  }

  ink(): Ink {
    return { positions: Float32Array.from(this.#positions), colors: Uint8Array.from(this.#colors) };
  }
}
