// Leaving a table: a warning while we are in a round, and afterwards why we left and what became of the stake.
import { departureText } from '../games/sentences.js';
import { isInPlay } from '../games/views.js';
import { path, post } from '../lib/api.js';
import { attempt, button, el, refusalLine, say } from '../lib/dom.js';
import { Outcome } from './outcome.js';

const WARNING = 'You are still in this round. If you leave now, you may lose what you have staked in it.';

export class Leaving {
  #refusal = refusalLine();
  #stay = button('button', 'Stay', () => this.#warn(false));
  #leaveNow = button('button', 'Leave now', () => this.#leave(this.#leaveNow));
  #warning = el(
    'div.banner.warn.leave-warning',
    { role: 'group', ariaLabel: WARNING, hidden: true },
    el('p', {}, WARNING),
    el('div.row', {}, this.#stay, this.#leaveNow),
  );
  #reason = el('p', { role: 'status', hidden: true });
  #outcome = new Outcome();
  #stake = el('p', { hidden: true }, 'The round that you left: ', this.#outcome.element);
  #table;
  #onDismiss;

  /** Leave, which becomes Dismiss, so that the focus has somewhere to stay. */
  button = button('button.quiet', 'Leave', () => this.#press());
  element = el('div.leaving', {}, this.#warning, this.#refusal, this.#reason, this.#stake);

  constructor(onDismiss) {
    this.#onDismiss = onDismiss;
  }

  #press() {
    if (this.#table.departure) this.#onDismiss();
    else if (isInPlay(this.#table.gameType, this.#table.scene)) this.#warn(true);
    else this.#leave(this.button);
  }

  #warn(isShown) {
    const hadFocus = this.#warning.contains(document.activeElement);
    this.#warning.hidden = !isShown;
    if (isShown) this.#stay.focus();
    else if (hadFocus) this.button.focus({ preventScroll: true });
  }

  #leave(control) {
    return attempt(control, this.#refusal, () => post(path`/tables/${this.#table.tableId}/leave`));
  }

  draw(table, now) {
    const { gameType, scene, departure } = table;
    if (departure !== this.#table?.departure) this.#show(departure);
    this.#table = table;
    if (!this.#warning.hidden && (departure || !isInPlay(gameType, scene))) this.#warn(false);
    if (departure?.round) this.#outcome.draw(now);
  }

  #show(departure) {
    say(this.button, departure ? 'Dismiss' : 'Leave');
    say(this.#refusal, null);
    say(this.#reason, departure && `${departureText(departure)}.`);
    this.#stake.hidden = !departure?.round;
    if (departure?.round) this.#outcome.show(departure.round);
  }
}
