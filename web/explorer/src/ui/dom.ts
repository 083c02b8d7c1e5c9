// Makes elements. Strings always become text, never markup.
type Child = Node | string;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

export const button = (text: string, onclick: () => void, title = ''): HTMLButtonElement =>
  make('button', { type: 'button', onclick, title }, text);
export const row = (...children: Child[]): HTMLElement => make('div', { className: 'row' }, ...children);

export function section(title: string, open: boolean, ...children: Child[]): HTMLDetailsElement {
  return make('details', { open }, make('summary', {}, title), ...children);
}

export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** A part of the page, which brings itself up to date in each frame that is drawn. */
export type Refresh = () => void;
