// Draws any game's JSON as labelled fields, lists and small tables.
import { card, isCard } from './cards.js';
import { el, grid, hint } from './dom.js';
import { isObject, isScalar } from './json.js';
import { isAddress, isUs, shortAddress } from './players.js';
import { clip, label } from './words.js';

const MAX_COLUMNS = 8;
const CUT = { depth: 8, items: 60, values: 1500, text: 500 };
const WHOLE = { depth: Infinity, items: Infinity, values: Infinity, text: Infinity };

class Drawing {
  #most;
  #valuesLeft;

  constructor(most) {
    this.#most = most;
    this.#valuesLeft = most.values;
  }

  #more(all) {
    return all.length > this.#most.items ? hint(`and ${all.length - this.#most.items} more`) : null;
  }

  value(value, depth) {
    if (depth > this.#most.depth || this.#valuesLeft-- <= 0) return hint('…');
    if (value === undefined || isScalar(value)) return this.#scalar(value);
    if (isCard(value)) return card(value);
    if (Object.keys(value).length === 0) return hint('none');
    return Array.isArray(value) ? this.#list(value, depth + 1) : this.#object(value, depth + 1);
  }

  #scalar(value) {
    if (value == null) return hint('–');
    if (typeof value === 'boolean') return el('span', {}, value ? 'yes' : 'no');
    if (isUs(value)) return el('span.badge.good', { title: value }, 'You');
    if (isAddress(value)) return el('code', { title: value }, shortAddress(value));
    return el('bdi', {}, clip(value, this.#most.text));
  }

  #object(object, depth) {
    const entries = Object.entries(object);
    const fields = entries.slice(0, this.#most.items).map(([name, value]) => {
      const drawn = this.value(value, depth);
      const selector = drawn.matches('dl, .rows, .stack') ? 'div.nested' : 'div';
      return el(selector, {}, el('dt', {}, label(name)), el('dd', {}, drawn));
    });
    const rest = this.#more(entries);
    return el('dl.fields', {}, ...fields, rest && el('div', {}, el('dt', {}, 'Other fields'), el('dd', {}, rest)));
  }

  #list(all, depth) {
    const items = all.slice(0, this.#most.items);
    if (items.every((item) => isObject(item) && !isCard(item))) {
      const columns = [...new Set(items.flatMap(Object.keys))];
      if (columns.length <= MAX_COLUMNS) return el('div.rows', {}, this.#table(items, columns, depth), this.#more(all));
    }
    const inline = items.every((item) => isScalar(item) || isCard(item));
    return el(inline ? 'div.items' : 'div.stack', {}, ...items.map((item) => this.value(item, depth)), this.#more(all));
  }

  #table(rows, columns, depth) {
    const cell = (row, name) => this.value(Object.hasOwn(row, name) ? row[name] : null, depth);
    return grid(
      'List',
      columns.map(label),
      rows.map((row) => columns.map((name) => cell(row, name))),
    );
  }
}

/** `isWhole` is for a value whose size is already bounded. */
export const drawFields = (value, { isWhole = false } = {}) => new Drawing(isWhole ? WHOLE : CUT).value(value, 0);
