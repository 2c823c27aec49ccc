// A scene on the page, with everything that the server sent a click away.
import { el, fill } from '../lib/dom.js';
import { drawTable as drawAllFields } from './general.js';
import { drawTable, hasOwnView } from './views.js';

export class SceneView {
  #table = el('div');
  #fields = el('div');
  #details = el('details.all-fields', {}, el('summary', {}, 'All that the server sent'), this.#fields);
  #scene;

  element = el('div.scene', {}, this.#table, this.#details);

  constructor() {
    this.#details.ontoggle = () => this.#drawFields();
  }

  draw(gameType, scene) {
    if (scene === this.#scene) return;
    this.#scene = scene;
    fill(this.#table, drawTable(gameType, scene));
    this.#details.hidden = !hasOwnView(gameType, scene);
    this.#drawFields();
  }

  #drawFields() {
    if (this.#details.open) fill(this.#fields, drawAllFields(this.#scene));
  }
}
