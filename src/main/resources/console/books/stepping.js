// What a replay and a comparison share: the buttons that step, one step's view, and the list of steps.
import { SceneView } from '../games/scene-view.js';
import { button, el, fill, say, setText } from '../lib/dom.js';
import { noteSummary } from '../lib/notes.js';
import { setEarlierWallet } from '../lib/players.js';
import { amount } from '../lib/words.js';
import { drawDetails } from './steps.js';

addEventListener('keydown', ({ key, altKey, metaKey, target }) => {
  if (altKey || metaKey || target.closest('input, .grid') || !['ArrowLeft', 'ArrowRight'].includes(key)) return;
  document.querySelector(`.view:not([hidden]) .stepper [aria-keyshortcuts=${key}]`)?.click();
});

export class Stepper {
  #position = el('span.hint');
  #buttons;
  #index = 0;

  /** `show` gets the index that is wanted, which may lie beyond either end. */
  constructor(show, ...more) {
    const move = (text, to, ariaKeyShortcuts = null) =>
      Object.assign(
        button('button.repeats', text, () => show(to())),
        { ariaKeyShortcuts },
      );
    this.#buttons = [
      move('First', () => 0),
      move('Previous', () => this.#index - 1, 'ArrowLeft'),
      move('Next', () => this.#index + 1, 'ArrowRight'),
      move('Last', () => Infinity),
    ];
    this.element = el('div.row.stepper', {}, ...this.#buttons, ...more, this.#position);
  }

  /** Gives the nearest index that there is. */
  moveTo(wanted, count) {
    this.#index = Math.max(0, Math.min(wanted, count - 1));
    setText(this.#position, `Step ${this.#index + 1} of ${count}`);
    for (const [place, item] of this.#buttons.entries())
      item.ariaDisabled = this.#index === (place < 2 ? 0 : count - 1) ? 'true' : null;
    return this.#index;
  }
}

export class StepView {
  #text = el('h3', { ariaLive: 'polite' });
  #scene = new SceneView();
  #details = el('div');

  elements = [this.#text, this.#scene.element, this.#details];

  draw(round, step) {
    setEarlierWallet(round.walletAddress);
    this.#scene.draw(round.gameType, step.scene);
    setText(this.#text, step.text);
    this.#text.className = step.isProblem ? 'bad' : '';
    fill(this.#details, drawDetails(step));
  }
}

export class StepList {
  #list = el('ol.list', { ariaLabel: 'Steps' });
  #omitted = el('p.hint', { hidden: true });
  #buttons = [];
  #show;

  element = el('div', {}, this.#list, this.#omitted);

  constructor(show) {
    this.#show = show;
  }

  /** The buttons that are there stay, and so does the focus. */
  update({ stepsOmitted }, steps) {
    for (const gone of this.#buttons.splice(steps.length)) gone.parentNode.remove();
    for (const [index, { text, isProblem, entry }] of steps.entries()) {
      if (index === this.#buttons.length) {
        this.#buttons.push(button('button.step.repeats', '', () => this.#show(index)));
        this.#list.append(el('li', {}, this.#buttons[index]));
      }
      const note = entry.note == null ? '' : el('span.note', {}, noteSummary(entry.note, 120));
      this.#buttons[index].replaceChildren(text, note);
      this.#buttons[index].classList.toggle('bad', Boolean(isProblem));
    }
    say(this.#omitted, stepsOmitted > 0 ? `${amount(stepsOmitted)} steps are left out.` : null);
  }

  mark(current) {
    for (const [index, item] of this.#buttons.entries()) item.ariaCurrent = index === current ? 'step' : null;
    this.#list.scrollTop = this.#buttons[current].offsetTop - this.#list.clientHeight / 2;
  }
}
