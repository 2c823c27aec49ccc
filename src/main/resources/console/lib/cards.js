// Playing cards, as A2G's own games write them: {suit, rank}, with the ace as 14.
import { el } from './dom.js';
import { isObject } from './json.js';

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
const MAX_CARDS = 24;

export const isCard = (value) =>
  isObject(value) &&
  Object.keys(value).length === 2 &&
  SUITS.has(value.suit) &&
  Number.isInteger(value.rank) &&
  value.rank >= 2 &&
  value.rank <= 14;

export const areCards = (value) => Array.isArray(value) && value.length <= MAX_CARDS && value.every(isCard);

export function card({ suit, rank }) {
  const face = FACES.get(rank);
  const name = `${face ?? rank} of ${suit}`;
  const corner = el('b', {}, face?.[0] ?? String(rank));
  return el(`span.card.${suit}`, { role: 'img', ariaLabel: name, title: name }, corner, SUITS.get(suit));
}

/** A row of cards, filled up to `places` with cards that are `down` or yet to be `dealt`. */
export function cards(list, places = 0, rest = 'down') {
  const shown = areCards(list) ? list : [];
  const others = Array.from({ length: places - shown.length }, () => el(`span.card.${rest}`, { ariaHidden: 'true' }));
  return el('span.cards', {}, ...shown.map(card), ...others);
}
