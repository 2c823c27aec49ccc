// One round, to be stepped through. The step is in the URL, so that a link can point at a moment.
import { netOf } from '../games/parts.js';
import { get, path } from '../lib/api.js';
import { gameName, learnGames } from '../lib/catalog.js';
import { byId, el, facts, fill, hint } from '../lib/dom.js';
import { tokensRow } from '../lib/notes.js';
import { amount, clip, moment } from '../lib/words.js';
import { StepList, Stepper, StepView } from './stepping.js';
import { notesIn, stepsOf } from './steps.js';

/** A seed is revealed, and a net corrected, a little after the round's end. */
const SETTLES_MS = 30_000;
const SOURCES = new Map([
  ['estimate', ' by estimate'],
  ['transactions', " by the server's transactions"],
]);
const STATES = new Map([
  ['open', 'Still in play'],
  ['abandoned', 'Left before its end'],
]);

function fairness(steps) {
  const check = steps?.find((entry) => entry.type === 'fairness');
  if (!check) return hint('Not checked');
  return check.verified ? el('span.good', {}, 'Seed verified') : el('strong.bad', {}, 'The seed does not match');
}

function drawSummary({ gameType, tableId, agent, state, startedAt, staked, net, rake, netSource, steps }) {
  const heading = el(
    'div.title',
    {},
    el('h2', {}, gameName(gameType)),
    el('code', {}, clip(tableId)),
    STATES.has(state) && el('span.badge.warn', {}, STATES.get(state)),
  );
  const summary = facts('dl.fields', [
    state !== 'open' && ['Net', netOf(net), hint(SOURCES.get(netSource) ?? '')],
    ['Staked', amount(staked)],
    state !== 'open' && ['Rake', amount(rake)],
    agent && ['Agent', clip(agent)],
    tokensRow(notesIn({ steps })),
    ['Began', moment(startedAt)],
    ['Fairness', fairness(steps)],
  ]);
  return el('div.panel.game', {}, heading, summary);
}

class Replay {
  #stepper = new Stepper((index) => this.show(index));
  #view = new StepView();
  #list = new StepList((index) => this.show(index));
  #round;
  #steps = [];
  index = 0;

  element = el(
    'div.columns.replay',
    {},
    el('div.panel.game', {}, this.#stepper.element, ...this.#view.elements),
    el('div.panel', {}, el('div.heading', {}, el('h3', {}, 'Steps'), hint('← and → step too')), this.#list.element),
  );

  update(round, steps) {
    this.#round = round;
    this.#steps = steps;
    this.#list.update(round, steps);
  }

  /** The first step at which we were asked, where a reader most likely wants to begin. */
  get start() {
    return this.#steps.findIndex((step) => step.entry.type === 'decision');
  }

  show(wanted) {
    this.index = this.#stepper.moveTo(wanted, this.#steps.length);
    this.#view.draw(this.#round, this.#steps[this.index]);
    this.#list.mark(this.index);
    history.replaceState(null, '', `${path`#/rounds/${this.#round.roundId}`}?step=${this.index + 1}`);
  }
}

export class ReplayView {
  #page = byId('round-view');
  #replay = null;
  #request = null;
  #drawn;

  /** The id is as the URL has it, already encoded. */
  open({ id, step }) {
    this.#request = { route: `/rounds/${id}`, step: Number.parseInt(step, 10) - 1, isDue: true };
    this.#replay = null;
    this.#drawn = null;
    this.#page.replaceChildren(el('p.hint', {}, 'Reading the round…'));
  }

  /** A round in play is read again until it has ended and settled. */
  async refresh() {
    const request = this.#request;
    if (!request.isDue) return;
    request.isDue = false;
    try {
      const round = await get(request.route);
      await learnGames([round.gameType]);
      if (round.state === 'open' || !request.endedAt) request.endedAt = performance.now();
      request.isDue = performance.now() - request.endedAt < SETTLES_MS;
      if (request === this.#request && !this.#page.hidden) this.#draw(round);
    } catch (error) {
      request.isDue = !(error.status < 500);
      if (request !== this.#request) return;
      request.step = this.#replay?.index ?? request.step;
      this.#replay = null;
      this.#drawn = null;
      fill(this.#page, el('p.banner.bad', { role: 'alert' }, error.message));
    }
  }

  #draw(round) {
    const progress = [round.state, round.steps?.length, round.stepsOmitted, round.net, round.netSource].join();
    if (progress === this.#drawn) return;
    this.#drawn = progress;
    const steps = stepsOf(round);
    if (steps.length === 0) {
      this.#replay = null;
      const gone = 'The history no longer has the steps of this round. Its figures stay in the books.';
      this.#page.replaceChildren(drawSummary(round), el('p.empty', {}, gone));
      return;
    }
    const step = this.#replay?.index ?? this.#request.step;
    if (this.#replay) this.#page.firstChild.replaceWith(drawSummary(round));
    else {
      this.#replay = new Replay();
      this.#page.replaceChildren(drawSummary(round), this.#replay.element);
    }
    this.#replay.update(round, steps);
    this.#replay.show(Number.isNaN(step) ? this.#replay.start : step);
  }
}
