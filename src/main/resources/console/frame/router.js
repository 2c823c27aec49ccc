// Shows the view that the URL's fragment names: #/, #/tables, #/rounds?… or #/rounds/{id}?step=….
import { byId } from '../lib/dom.js';

function read(fragment) {
  const [path, search] = fragment.split('?');
  const [, section, id] = path.split('/');
  const parameters = Object.fromEntries(new URLSearchParams(search));
  if (section === 'rounds' && id) return { name: 'round', href: '#/rounds', parameters: { ...parameters, id } };
  if (section === 'rounds' || section === 'tables') return { name: section, href: `#/${section}`, parameters };
  return { name: 'overview', href: '#/', parameters };
}

export class Router {
  name;
  #views;

  /** A view may have `open(parameters)` and `draw(status)`, and has `refresh(status)`. */
  constructor(views) {
    this.#views = views;
    addEventListener('hashchange', () => this.#show());
    this.#show();
  }

  get view() {
    return this.#views[this.name];
  }

  #show() {
    const { name, href, parameters } = read(location.hash);
    const hasMoved = this.name !== undefined && this.name !== name;
    this.name = name;
    for (const other of Object.keys(this.#views)) byId(`${other}-view`).hidden = other !== name;
    for (const link of document.querySelectorAll('.top a')) link.ariaCurrent = link.hash === href ? 'page' : null;
    this.view.open?.(parameters);
    if (!hasMoved) return;
    scrollTo(0, 0);
    byId(`${name}-view`).focus({ preventScroll: true });
  }
}
