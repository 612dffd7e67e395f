import { messageOf } from '../../errors.ts';
import { pair } from './api.ts';
import { alertBox, el, field, fill } from './dom.ts';

export function pairScreen(code: string, notice: string, onPaired: () => void): HTMLElement {
  const [codeField, codeInput] = field('Code', {
    value: code,
    required: true,
    className: 'code',
    placeholder: 'XXXX-XXXX-XXXX',
    autocapitalize: 'characters',
    spellcheck: false,
  });
  const guess = /iPhone|iPad|Android/.exec(navigator.userAgent)?.[0] ?? 'Browser';
  const [nameField, nameInput] = field('Name for this device', { value: guess, required: true, maxLength: 40 });
  const [problem, button] = [alertBox(), el('button', 'primary', 'Pair')];
  fill(problem, notice);
  const form = el(
    'form',
    '',
    el('h1', '', 'Pair this device'),
    el('p', 'soft', 'The code comes from ', el('code', '', 'tori remote pair'), ' on your machine.'),
    codeField,
    nameField,
    problem,
    button,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    button.disabled = true;
    pair(codeInput.value, nameInput.value).then(onPaired, (error) => {
      fill(problem, messageOf(error));
      button.disabled = false;
    });
  };
  return form;
}
