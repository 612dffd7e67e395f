// The only way that anything gets onto the page: as text, with what could hide or reorder it spelt out.
import { visible } from '../../terminal/sanitise.ts';

export type Child = Node | string | false | undefined | null;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.flatMap((child) => (typeof child === 'string' ? visible(child) : child || [])));
}

export function field(label: string, properties: Partial<HTMLInputElement>): [HTMLLabelElement, HTMLInputElement] {
  const input = Object.assign(el('input', ''), { autocomplete: 'off', ...properties });
  return [el('label', '', label, input), input];
}

export function alertBox(): HTMLElement {
  return Object.assign(el('p', 'notice bad'), { role: 'alert' });
}
