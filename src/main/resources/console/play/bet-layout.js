// A game's betting layout: choose a chip, and each tap on a place bets it. A tap that bets nothing says why.
import { addChips, totalOf } from '../games/parts.js';
import { button, el, errorText, setText } from '../lib/dom.js';
import { amount } from '../lib/words.js';
import { choicesOf } from './action-rules.js';
import { InDoubt } from './answers.js';
import { hasFields, Taps } from './taps.js';

/** The chips, as multiples of the smallest bet. */
const CHIPS = [1, 5, 10, 25, 100];

const takes = ({ inputSchema: { properties = {} } }, fields) =>
  Object.entries(fields).every(
    ([name, value]) => Object.hasOwn(properties, name) && (choicesOf(properties[name])?.includes(value) ?? true),
  );

export class BetLayout {
  #layout;
  #listener;
  #chips = CHIPS.map((_, index) => button('button.chip.repeats', '', () => this.#choose(index)));
  #chosen = 0;
  #left = el('span.hint');
  #groups;
  #places = [];
  #taps = null;
  #isOpen = false;
  #bounds;
  #stack;

  /** Whether this tool takes any of the layout's bets. */
  static fits({ action, groups }, tool) {
    const takesGroup = (places) => places.every(({ fields }) => takes(tool, { ...fields, amount: 1 }));
    return tool.name === action && Object.values(groups).some(takesGroup);
  }

  /** `layout` is a game's `{action, groups, stackOf}`, and `listener` has `onTap()` and `onRefusal(text)`. */
  constructor(layout, listener) {
    this.#layout = layout;
    this.#listener = listener;
    this.#groups = Object.entries(layout.groups).map(([name, places]) => ({
      places,
      element: el(`div.${name}`, {}, ...places.map((place) => this.#create(place))),
    }));
    // Each press of a place is a bet, but a key that is held down is one press.
    const onkeydown = (event) => {
      if (event.repeat && event.key === 'Enter') event.preventDefault();
    };
    this.element = el(
      'div.layout',
      { role: 'group', ariaLabel: 'Betting layout', onkeydown },
      el('div.chips', {}, ...this.#chips, this.#left),
      el('div.places', {}, ...this.#groups.map((group) => group.element)),
    );
  }

  #create(place) {
    const element = button(`button.repeats.${place.colour ?? 'plain'}`, place.name, () => this.#tap(place));
    this.#places.push({ fields: place.fields, element });
    return element;
  }

  get action() {
    return this.#layout.action;
  }

  /** The largest bet that the table and our chips allow now. */
  get most() {
    return Math.min(this.#bounds.most, this.#chipsLeft);
  }

  get #chipsLeft() {
    return this.#stack == null ? Infinity : Math.max(0, addChips(this.#stack, -totalOf(this.#taps.bets)));
  }

  #chip(index) {
    return addChips(0, this.#bounds.least * CHIPS[index]);
  }

  #choose(index) {
    this.#chosen = index;
    this.#draw();
  }

  /** Opens the layout for the decision that these answers are to. */
  offer(tool, answers) {
    const { minimum, maximum } = tool.inputSchema.properties.amount;
    this.#bounds = { least: Number(minimum) || 1, most: Number(maximum ?? Infinity) };
    this.#stack = this.#layout.stackOf(answers.decision.gameState);
    this.#taps = new Taps(answers);
    for (const { places, element } of this.#groups) element.hidden = !places.every(({ fields }) => takes(tool, fields));
    this.#isOpen = true;
    this.#draw();
  }

  close() {
    this.#isOpen = false;
    this.#draw();
  }

  read(scene) {
    this.#taps.read(scene);
    this.#draw();
  }

  #obstacle(chip) {
    if (!this.#isOpen) return 'Betting is closed just now.';
    if (chip > this.#chipsLeft) return `You have ${amount(this.#chipsLeft)} left to bet.`;
    return chip > this.most ? `The largest bet is ${amount(this.most)}.` : null;
  }

  async #tap({ name, fields }) {
    const chip = this.#chip(this.#chosen);
    const bet = `${amount(chip)} on ${name.toLowerCase()}`;
    const obstacle = this.#obstacle(chip);
    this.#listener.onTap();
    if (obstacle) return this.#listener.onRefusal(`${bet} was not placed. ${obstacle}`);
    const sending = this.#taps.send({ action: this.#layout.action, ...fields, amount: chip });
    this.#draw();
    await sending.catch((error) =>
      this.#listener.onRefusal(`${bet}${error instanceof InDoubt ? ':' : ' was not placed.'} ${errorText(error)}`),
    );
  }

  #draw() {
    const { bets } = this.#taps;
    const { most } = this;
    this.element.classList.toggle('closed', !this.#isOpen);
    for (const [index, chip] of this.#chips.entries()) {
      setText(chip, amount(this.#chip(index)));
      chip.ariaLabel = `Chip of ${chip.textContent}`;
      chip.ariaPressed = String(index === this.#chosen);
      chip.disabled = this.#chip(index) > most;
    }
    const left = this.#stack == null ? '' : `${amount(this.#chipsLeft)} left`;
    setText(this.#left, this.#isOpen ? left : 'Closed');
    for (const { fields, element } of this.#places) {
      const total = totalOf(bets.filter((bet) => hasFields(bet, fields)));
      element.dataset.stake = total > 0 ? amount(total) : '';
      element.ariaDescription = total > 0 ? `${amount(total)} staked` : null;
    }
  }
}
