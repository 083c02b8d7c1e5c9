import type { App } from '../app';
import { button, byId, make, type Refresh, setText } from './dom';

/** Shows the app's message. */
export function banner(app: App): Refresh {
  const element = byId('banner');
  const text = make('span', { role: 'alert' });
  element.replaceChildren(
    text,
    button('Dismiss', () => app.tell(undefined)),
  );
  return () => {
    element.hidden = !app.message;
    element.classList.toggle('error', !!app.message?.isError);
    setText(text, app.message?.text ?? '');
  };
}
