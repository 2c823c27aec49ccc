// Recent events. Problems have a list of their own, so that busy tables cannot push them out.
import { sentence } from '../games/sentences.js';
import { byId } from '../lib/dom.js';
import { entryList, remember } from './entry-list.js';

export class Feed {
  #everything = [];
  #problems = [];
  #list = entryList(byId('events'));

  constructor() {
    byId('only-problems').onchange = () => this.#list.keep([]);
  }

  add(entry) {
    const told = sentence(entry);
    if (!told || told.isRoutine) return;
    remember(this.#everything, entry);
    if (told.isProblem) remember(this.#problems, entry);
  }

  draw() {
    const entries = byId('only-problems').checked ? this.#problems : this.#everything;
    this.#list.keep(entries);
    byId('no-events').hidden = entries.length > 0;
  }
}
