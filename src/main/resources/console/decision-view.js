// A table's open decision: its countdown, and the form that answers it.
import { ActionForm } from './action-form.js';
import { el, refusalLine, say, setText } from './dom.js';
import { clip, label } from './words.js';

// An agent answers sooner than this, so its decisions cost no request for a form. The pause also keeps
// a double click from landing on the next decision's buttons.
const FORM_DELAY_MS = 400;
const URGENT_SECONDS = 5;

export class DecisionView {
  #seconds = el('span.seconds', { role: 'timer' });
  #bar = el('progress', { ariaLabel: 'Time left' });
  #controls;
  #drafts;
  #hasForm = false;

  constructor(decision, drafts) {
    this.decision = decision;
    this.#drafts = drafts;
    const { kind, availableActions, defaultAction, rejection } = decision;
    const offered = availableActions.map((offer) => offer.type);
    const fallback = offered.includes(defaultAction) ? label(defaultAction).toLowerCase() : 'nothing is sent';
    const rejected = refusalLine();
    say(rejected, rejection && `The server refused the last answer: ${clip(rejection.message ?? rejection.code)}`);
    this.#controls = el('p.hint', {}, clip(offered.map(label).join(' · ')));
    this.#bar.max = Math.max(decision.endsAt - decision.seenAt, 1);
    this.element = el(
      'div.decision',
      {},
      el('div.heading', {}, el('h4', {}, kind === 'window' ? 'Place your bets' : 'Your turn'), this.#seconds),
      this.#bar,
      rejected,
      this.#controls,
      el(
        'p.hint',
        {},
        `${kind === 'window' ? 'Bet as often as you like. ' : ''}If you pass or time runs out: ${fallback}.`,
      ),
    );
  }

  tick(now) {
    const left = Math.max(this.decision.endsAt - now, 0);
    const seconds = Math.ceil(left / 1000);
    setText(this.#seconds, `${seconds} s`);
    this.#bar.value = left;
    this.element.classList.toggle('urgent', seconds <= URGENT_SECONDS);
    if (this.#hasForm || now - this.decision.seenAt < FORM_DELAY_MS) return;
    this.#hasForm = true;
    this.#controls.replaceWith(new ActionForm(this.decision, this.#drafts).element);
  }
}
