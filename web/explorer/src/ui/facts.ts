// Tables of names and values.
import type { Vec3 } from 'byway';
import { make, setText } from './dom';

export type Facts = Record<string, string | number | undefined>;

export const fixed = (value: number, digits = 2): string => value.toFixed(digits).replace(/^-(?=[0.]*$)/, '');
export const pointText = (point: Vec3): string => point.map((value) => fixed(value)).join(', ');

export class FactTable {
  readonly element: HTMLElement;
  #names = '';

  constructor(ariaLabel: string) {
    this.element = make('dl', { ariaLabel });
  }

  show(facts: Facts): void {
    const rows = Object.entries(facts).filter(([, value]) => value !== undefined);
    const names = rows.map(([name]) => name).join();
    if (names !== this.#names)
      this.element.replaceChildren(...rows.flatMap(([name]) => [make('dt', {}, name), make('dd')]));
    this.#names = names;
    this.element.querySelectorAll('dd').forEach((cell, i) => setText(cell, String(rows[i][1])));
  }
}
