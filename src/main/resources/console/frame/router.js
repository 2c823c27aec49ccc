// Shows the view that the URL's fragment names: #/, #/tables, #/rounds?…, #/rounds/{id}?step=…, or
// #/compare/{id}/{id}?step=….
import { byId } from '../lib/dom.js';

function read(fragment) {
  const [path, search] = fragment.split('?');
  const [, section, id, otherId] = path.split('/');
  const parameters = Object.fromEntries(new URLSearchParams(search));
  if (section === 'compare' && id && otherId)
    return { name: 'compare', href: '#/rounds', parameters: { ...parameters, ids: [id, otherId] } };
  if (section === 'rounds' && id) return { name: 'round', href: '#/rounds', parameters: { ...parameters, id } };
  if (section === 'rounds' || section === 'tables') return { name: section, href: `#/${section}`, parameters };
  return { name: 'overview', href: '#/', parameters };
}

export class Router {
  name;
  #views;

  /** A view may have `open(parameters, {isFirstView})` and `draw(status, outage)`, and has `refresh(status)`. */
  constructor(views) {
    this.#views = views;
    // It comes before the browser puts back the scroll position, where hashchange comes after.
    addEventListener('popstate', () => this.#show());
    this.#show();
  }

  get view() {
    return this.#views[this.name];
  }

  #show() {
    const { name, href, parameters } = read(location.hash);
    const isFirstView = this.name === undefined;
    const hasMoved = !isFirstView && this.name !== name;
    this.name = name;
    for (const other of Object.keys(this.#views)) byId(`${other}-view`).hidden = other !== name;
    for (const link of document.querySelectorAll('.top a')) link.ariaCurrent = link.hash === href ? 'page' : null;
    if (hasMoved) {
      scrollTo(0, 0);
      byId(`${name}-view`).focus({ preventScroll: true });
    }
    this.view.open?.(parameters, { isFirstView });
  }
}
