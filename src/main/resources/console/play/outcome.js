// What a round won or lost us. An estimate gives way to the books' own figure.
import { outcomeText } from '../games/sentences.js';
import { get, path } from '../lib/api.js';
import { el, setText } from '../lib/dom.js';
import { amount, toneOf } from '../lib/words.js';

/** The server's transactions correct an estimate within seconds, if at all, so an older one is checked less often. */
const CHECK_EVERY_MS = 3000;

const unbookedText = ({ net }) =>
  net < 0 ? `${amount(-net)} counts as lost until the server books it` : 'Nothing is booked so far';

export class Outcome {
  element = el('strong');
  #round;
  #since;
  #nextCheck = Infinity;

  /** `round` is `{roundId, net, netSource, state}`. */
  show(round) {
    const now = performance.now();
    if (round.roundId !== this.#round?.roundId) this.#since = now;
    this.#round = round;
    const isFinal = round.netSource === 'transactions' || round.netSource === 'result';
    const isUnbooked = round.state === 'abandoned' && !isFinal;
    setText(this.element, isUnbooked ? unbookedText(round) : outcomeText(round));
    this.element.className = isUnbooked ? 'warn' : toneOf(round.net ?? 0);
    this.#nextCheck = isFinal ? Infinity : now + Math.max(CHECK_EVERY_MS, (now - this.#since) / 10);
  }

  draw(now) {
    if (now >= this.#nextCheck) void this.#askTheBooks(this.#round);
  }

  async #askTheBooks(round) {
    this.#nextCheck = Infinity;
    const booked = await get(path`/rounds/${round.roundId}`).catch(() => round);
    if (round === this.#round) this.show(booked.state === 'open' ? round : booked);
  }
}
