// The result of the last round that we played at a table, which stays until it is dismissed or replaced.
import { drawResult } from '../games/views.js';
import { path } from '../lib/api.js';
import { button, el, fill } from '../lib/dom.js';
import { Outcome } from './outcome.js';
import { drawOurActions } from './turn.js';

export class LastRound {
  #outcome = new Outcome();
  #replay = el('a', { href: '#/rounds' }, 'Replay');
  #dismiss = button('button.quiet', 'Dismiss', () => {
    this.#dismissed = this.#last.roundId;
    this.element.hidden = true;
  });
  #body = el('div');
  #last;
  #dismissed;

  constructor() {
    const heading = el(
      'div.heading',
      {},
      el('p', {}, 'Last round: ', this.#outcome.element),
      el('div.row', {}, this.#replay, this.#dismiss),
    );
    this.element = el('div.result', { hidden: true, role: 'group', ariaLabel: 'Last round' }, heading, this.#body);
  }

  draw({ gameType, last, departure }, now) {
    this.element.hidden = !last || last.roundId === this.#dismissed;
    if (this.element.hidden) return;
    // A table that was left is dismissed as a whole.
    this.#dismiss.hidden = Boolean(departure);
    if (last !== this.#last) this.#show(gameType, last);
    this.#outcome.draw(now);
  }

  #show(gameType, last) {
    const { scene, roundId } = last;
    if (scene.result !== this.#last?.scene.result)
      this.#outcome.show({ roundId, net: scene.net, netSource: scene.netSource });
    this.#last = last;
    this.#replay.href = path`#/rounds/${roundId}`;
    const doubt =
      scene.fairness?.verified === false && el('p.refusal', {}, 'The revealed seed does not match the one promised.');
    fill(this.#body, el('div.game', {}, drawResult(gameType, scene), drawOurActions(scene), doubt));
  }
}
