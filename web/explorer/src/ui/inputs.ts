// Labelled inputs. Any change of one redraws the page.
import { make } from './dom';

export interface Input<T> {
  readonly element: HTMLElement;
  value: T;
}

function labelled<T>(label: string, control: HTMLElement, get: () => T, set: (value: T) => void): Input<T> {
  return {
    element: make('label', { className: 'field' }, make('span', {}, label), control),
    get value() {
      return get();
    },
    set value(value) {
      set(value);
    },
  };
}

/** While its text is no number within the limits, it is marked, and keeps its last good value. */
export function numberInput(
  label: string,
  first: number,
  { min = 0, max = Infinity, whole = false } = {},
): Input<number> {
  const input = make('input', { type: 'number', required: true, step: whole ? '1' : 'any', value: String(first) });
  if (min > -Infinity) input.min = String(min);
  if (max < Infinity) input.max = String(max);
  let good = first;
  const get = () => (input.validity.valid ? (good = input.valueAsNumber) : good);
  input.addEventListener('change', () => (input.value = String(get())));
  return labelled(label, input, get, (value) => (input.value = String((good = value))));
}

export function textInput(label: string, placeholder: string): Input<string> {
  const input = make('input', { type: 'text', placeholder, spellcheck: false });
  return labelled(
    label,
    input,
    () => input.value,
    (value) => (input.value = value),
  );
}

export function checkbox(label: string, checked = false): Input<boolean> {
  const input = make('input', { type: 'checkbox', checked });
  const field = labelled(
    label,
    input,
    () => input.checked,
    (value) => (input.checked = value),
  );
  field.element.className = 'check';
  return field;
}

export function choice<T extends string>(label: string, names: Record<T, string>): Input<T> {
  const options = Object.entries<string>(names).map(([value, name]) => make('option', { value }, name));
  const select = make('select', { ariaLabel: label }, ...options);
  return labelled(
    label,
    select,
    () => select.value as T,
    (value) => (select.value = value),
  );
}

export function onChange<T>(input: Input<T>, listener: (value: T) => void): HTMLElement {
  input.element.addEventListener('change', () => listener(input.value));
  return input.element;
}

export const elementsOf = (...inputs: Input<unknown>[]): HTMLElement[] => inputs.map(({ element }) => element);
