import type { Vec3 } from 'byway';

export const plus = (a: Vec3, b: Vec3, times = 1): Vec3 => [
  a[0] + b[0] * times,
  a[1] + b[1] * times,
  a[2] + b[2] * times,
];
export const raised = (point: Vec3, height: number): Vec3 => [point[0], point[1] + height, point[2]];
export const distance = (a: Vec3, b: Vec3): number => Math.hypot(...plus(a, b, -1));
export const pointAt = (points: ArrayLike<number>, i: number): Vec3 => [
  points[3 * i],
  points[3 * i + 1],
  points[3 * i + 2],
];
export const pointsOf = (points: ArrayLike<number>): Vec3[] =>
  Array.from({ length: points.length / 3 }, (_, i) => pointAt(points, i));
