// A table's last result, which stays until it is dismissed or replaced.
import { outcomeText } from '../games/sentences.js';
import { drawResult } from '../games/views.js';
import { get, path } from '../lib/api.js';
import { button, el, fill, setText } from '../lib/dom.js';
import { toneOf } from '../lib/words.js';
import { drawOurActions } from './turn.js';

/** The server's transactions correct an estimate within seconds. */
const CHECK_EVERY_MS = 3000;

export class LastRound {
  #outcome = el('strong');
  #replay = el('a', { href: '#/rounds' }, 'Replay');
  #body = el('div');
  #last;
  #dismissed;
  #nextCheck = Infinity;

  constructor() {
    const dismiss = button('button.quiet', 'Dismiss', () => {
      this.#dismissed = this.#last.roundId;
      this.element.hidden = true;
    });
    const heading = el(
      'div.heading',
      {},
      el('p', {}, 'Last round: ', this.#outcome),
      el('div.row', {}, this.#replay, dismiss),
    );
    this.element = el('div.result', { hidden: true, role: 'group', ariaLabel: 'Last round' }, heading, this.#body);
  }

  async #askTheBooks(last) {
    this.#nextCheck = Infinity;
    const round = await get(path`/rounds/${last.roundId}`).catch((error) => ({ isGone: error.status === 404 }));
    if (last !== this.#last || round.isGone) return;
    if (round.netSource !== 'transactions') this.#nextCheck = performance.now() + CHECK_EVERY_MS;
    if (round.state !== 'ended') return;
    setText(this.#outcome, outcomeText(round));
    this.#outcome.className = toneOf(round.net);
  }

  draw({ gameType, last }, now) {
    if (last === this.#last) {
      if (now >= this.#nextCheck && !this.element.hidden) void this.#askTheBooks(last);
      return;
    }
    this.#last = last;
    this.element.hidden = !last || last.roundId === this.#dismissed;
    if (this.element.hidden) return;
    const { scene, roundId } = last;
    this.#nextCheck = scene.netSource === 'result' ? Infinity : now + (scene.net == null ? 0 : CHECK_EVERY_MS);
    setText(this.#outcome, outcomeText(scene));
    this.#outcome.className = toneOf(scene.net ?? 0);
    this.#replay.href = path`#/rounds/${roundId}`;
    const doubt =
      scene.fairness?.verified === false && el('p.refusal', {}, 'The revealed seed does not match the one promised.');
    fill(this.#body, el('div.game', {}, drawResult(gameType, scene), drawOurActions(scene), doubt));
  }
}
