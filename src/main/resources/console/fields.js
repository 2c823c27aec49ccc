// Draws any game's JSON as labelled fields, lists and small tables.
import { el } from './dom.js';
import { isObject, isScalar } from './json.js';
import { clip, isAddress, label, sameAddress, shortAddress } from './words.js';

const MAX_DEPTH = 8;
const MAX_ITEMS = 60;
const MAX_COLUMNS = 8;
const MAX_VALUES = 1500;

const SUITS = new Map([
  ['hearts', '♥'],
  ['diamonds', '♦'],
  ['clubs', '♣'],
  ['spades', '♠'],
]);
const FACES = new Map([
  [11, 'Jack'],
  [12, 'Queen'],
  [13, 'King'],
  [14, 'Ace'],
]);

const hint = (text) => el('span.hint', {}, text);
const more = (all) => (all.length > MAX_ITEMS ? hint(`and ${all.length - MAX_ITEMS} more`) : null);

const isCard = (value) =>
  isObject(value) &&
  Object.keys(value).length === 2 &&
  SUITS.has(value.suit) &&
  Number.isInteger(value.rank) &&
  value.rank >= 2 &&
  value.rank <= 14;

function card({ suit, rank }) {
  const face = FACES.get(rank);
  const name = `${face ?? rank} of ${suit}`;
  const corner = el('b', {}, face?.[0] ?? String(rank));
  return el(`span.card.${suit}`, { role: 'img', ariaLabel: name, title: name }, corner, SUITS.get(suit));
}

class Drawing {
  #valuesLeft = MAX_VALUES;

  constructor(wallet) {
    this.wallet = wallet;
  }

  value(value, depth) {
    if (depth > MAX_DEPTH || this.#valuesLeft-- <= 0) return hint('…');
    if (value === undefined || isScalar(value)) return this.#scalar(value);
    if (isCard(value)) return card(value);
    if (Object.keys(value).length === 0) return hint('none');
    return Array.isArray(value) ? this.#list(value, depth + 1) : this.#object(value, depth + 1);
  }

  #scalar(value) {
    if (value == null) return hint('–');
    if (typeof value === 'boolean') return el('span', {}, value ? 'yes' : 'no');
    if (sameAddress(value, this.wallet)) return el('span.badge.good', { title: value }, 'You');
    if (isAddress(value)) return el('code', { title: value }, shortAddress(value));
    return el('bdi', {}, clip(value));
  }

  #object(object, depth) {
    const entries = Object.entries(object);
    const fields = entries.slice(0, MAX_ITEMS).map(([name, value]) => {
      const drawn = this.value(value, depth);
      const selector = drawn.matches('dl, .grid, .stack') ? 'div.nested' : 'div';
      return el(selector, {}, el('dt', {}, label(name)), el('dd', {}, drawn));
    });
    const rest = more(entries);
    return el('dl.fields', {}, ...fields, rest && el('div', {}, el('dt', {}, 'Other fields'), el('dd', {}, rest)));
  }

  #list(all, depth) {
    const items = all.slice(0, MAX_ITEMS);
    if (items.every((item) => isObject(item) && !isCard(item))) {
      const columns = [...new Set(items.flatMap(Object.keys))];
      if (columns.length <= MAX_COLUMNS) return el('div.grid', {}, this.#table(items, columns, depth), more(all));
    }
    const inline = items.every((item) => isScalar(item) || isCard(item));
    return el(inline ? 'div.items' : 'div.stack', {}, ...items.map((item) => this.value(item, depth)), more(all));
  }

  #table(rows, columns, depth) {
    const head = el('tr', {}, ...columns.map((name) => el('th', { scope: 'col' }, label(name))));
    const cell = (row, name) => el('td', {}, this.value(Object.hasOwn(row, name) ? row[name] : null, depth));
    const body = rows.map((row) => el('tr', {}, ...columns.map((name) => cell(row, name))));
    return el('table', {}, el('thead', {}, head), el('tbody', {}, ...body));
  }
}

/** `wallet` is our address, which is drawn as "You". */
export const drawFields = (value, wallet) => new Drawing(wallet).value(value, 0);
