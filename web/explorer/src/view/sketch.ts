// The lines that a tool draws over everything else, for one frame.
import type { Vec3 } from 'byway';
import { plus } from '../vectors';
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

  ring(center: Vec3, radius: number, color: string, sides = 48): void {
    const angles = Array.from({ length: sides + 1 }, (_, i) => (2 * Math.PI * i) / sides);
    this.line(
      angles.map((angle) => plus(center, [Math.cos(angle), 0, Math.sin(angle)], radius)),
      color,
    );
  }

  /** A ring whose radius is in pixels. */
  mark(point: Vec3, color: string, pixels = 5): void {
    this.ring(point, pixels * this.stage.pixelSize(point), color, 16);
  }

  ink(): Ink {
    return { positions: Float32Array.from(this.#positions), colors: Uint8Array.from(this.#colors) };
  }
}
