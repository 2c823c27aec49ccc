// One round, to be stepped through. The step is in the URL, so that a link can point at a moment.
import { netOf } from '../games/parts.js';
import { SceneView } from '../games/scene-view.js';
import { get, path } from '../lib/api.js';
import { gameName, learnGames } from '../lib/catalog.js';
import { button, byId, el, facts, fill, hint, say, setText } from '../lib/dom.js';
import { setEarlierWallet } from '../lib/players.js';
import { amount, clip, moment, phrase } from '../lib/words.js';
import { drawDetails, stepsOf } from './steps.js';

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
    ['Began', moment(startedAt)],
    ['Fairness', fairness(steps)],
  ]);
  return el('div.panel.game', {}, heading, summary);
}

class Replay {
  #scene = new SceneView();
  #position = el('span.hint');
  #text = el('h3', { ariaLive: 'polite' });
  #details = el('div');
  #list = el('ol.list', { ariaLabel: 'Steps' });
  #omitted = el('p.hint', { hidden: true });
  #round;
  #steps = [];
  #buttons = [];
  #moves;
  index = 0;

  constructor() {
    const move = (text, to) => button('button.repeats', text, () => this.show(to()));
    this.#moves = [
      move('First', () => 0),
      move('Previous', () => this.index - 1),
      move('Next', () => this.index + 1),
      move('Last', () => Infinity),
    ];
    this.element = el(
      'div.columns.replay',
      {},
      el(
        'div.panel.game',
        {},
        el('div.row.stepper', {}, ...this.#moves, this.#position),
        this.#text,
        this.#scene.element,
        this.#details,
      ),
      el(
        'div.panel',
        {},
        el('div.heading', {}, el('h3', {}, 'Steps'), hint('← and → step too')),
        this.#list,
        this.#omitted,
      ),
    );
  }

  /** The buttons that are there stay, and so does the focus. */
  update(round, steps) {
    this.#round = round;
    this.#steps = steps;
    for (const gone of this.#buttons.splice(steps.length)) gone.parentNode.remove();
    for (const [index, { text, isProblem, entry }] of steps.entries()) {
      if (index === this.#buttons.length) {
        this.#buttons.push(button('button.step.repeats', '', () => this.show(index)));
        this.#list.append(el('li', {}, this.#buttons[index]));
      }
      const note = entry.note == null ? '' : el('span.note', {}, clip(phrase(entry.note), 120));
      this.#buttons[index].replaceChildren(text, note);
      this.#buttons[index].classList.toggle('bad', Boolean(isProblem));
    }
    say(this.#omitted, round.stepsOmitted > 0 && `${amount(round.stepsOmitted)} steps in the middle are left out.`);
  }

  /** The first step at which we were asked, where a reader most likely wants to begin. */
  get start() {
    return Math.max(
      0,
      this.#steps.findIndex((step) => step.entry.type === 'decision'),
    );
  }

  show(wanted) {
    const last = this.#steps.length - 1;
    this.index = Math.max(0, Math.min(wanted, last));
    const step = this.#steps[this.index];
    this.#scene.draw(this.#round.gameType, step.scene);
    setText(this.#position, `Step ${this.index + 1} of ${last + 1}`);
    setText(this.#text, step.text);
    this.#text.className = step.isProblem ? 'bad' : '';
    fill(this.#details, drawDetails(step));
    for (const [index, item] of this.#buttons.entries()) item.ariaCurrent = index === this.index ? 'step' : null;
    for (const [index, item] of this.#moves.entries())
      item.ariaDisabled = this.index === (index < 2 ? 0 : last) ? 'true' : null;
    this.#list.scrollTop = this.#buttons[this.index].offsetTop - this.#list.clientHeight / 2;
    history.replaceState(null, '', `${path`#/rounds/${this.#round.roundId}`}?step=${this.index + 1}`);
  }
}

export class ReplayView {
  #page = byId('round-view');
  #replay = null;
  #request = null;
  #drawn;

  constructor() {
    addEventListener('keydown', ({ key, altKey, metaKey, target }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step || altKey || metaKey || this.#page.hidden || target.closest('input, .grid')) return;
      this.#replay?.show(this.#replay.index + step);
    });
  }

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
    setEarlierWallet(round.walletAddress);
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
