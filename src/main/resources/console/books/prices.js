// What the limits take each game's moves to cost. A game's spec is read when its row is opened.
import { gameName, loadSpec } from '../lib/catalog.js';
import { el, facts, hint, setText } from '../lib/dom.js';
import { label } from '../lib/words.js';

const BASES = new Map([
  ['declared', 'as declared'],
  ['stated', 'the amount that it names'],
  ['offered', 'the cost in its offer'],
  ['free', 'free'],
  ['whole_seat', 'all the chips at the seat'],
]);

function drawPrices({ prices }) {
  const row = ([action, basis]) => [
    label(action),
    el(basis === 'whole_seat' ? 'span.warn' : 'span', {}, BASES.get(basis) ?? label(basis)),
  ];
  const rows = Object.entries(prices).map(row);
  return rows.length > 0 ? facts('dl.facts', rows) : hint('The rules name no move.');
}

export class GamePrices {
  #name = el('summary');
  #body = el('div', {}, hint('Loading…'));
  #gameType;

  element = el('details', {}, this.#name, this.#body);

  constructor(gameType) {
    this.#gameType = gameType;
    this.element.ontoggle = async () => {
      if (this.element.open)
        this.#body.replaceChildren(await loadSpec(gameType).then(drawPrices, (error) => hint(error.message)));
    };
  }

  draw() {
    setText(this.#name, gameName(this.#gameType));
  }
}
