// Two rounds of a comparison side by side. They step together, lined up at the move where they part.
import { netOf } from '../games/parts.js';
import { get, path } from '../lib/api.js';
import { gameName, learnGames } from '../lib/catalog.js';
import { button, byId, el, facts, fill } from '../lib/dom.js';
import { tokensRow } from '../lib/notes.js';
import { clip } from '../lib/words.js';
import { parting } from './parting.js';
import { StepList, Stepper, StepView } from './stepping.js';
import { notesIn, stepsOf } from './steps.js';

const GONE =
  'One of these rounds is not kept. The rounds of a comparison go at a restart, or when newer ones replace them. Run the comparison again with the same seed, and open its new link.';

class Side {
  #view = new StepView();
  #list;

  constructor(letter, round, show) {
    this.round = round;
    this.steps = stepsOf(round);
    this.name = round.agent ? `${letter}: ${clip(round.agent)}` : letter;
    this.#list = new StepList((index) => show(index + this.offset));
    this.#list.update(round, this.steps);
    const alone = el('a.hint', { href: path`#/rounds/${round.roundId}` }, 'Open alone');
    this.element = el(
      'section.panel.game',
      { ariaLabel: `Round ${letter}` },
      el('div.heading', {}, el('h2', {}, this.name), alone),
      ...this.#view.elements,
      this.#list.element,
    );
  }

  /** How many shared steps come before this round's first. */
  offset = 0;

  show(sharedIndex) {
    const index = Math.max(0, Math.min(sharedIndex - this.offset, this.steps.length - 1));
    this.#view.draw(this.round, this.steps[index]);
    this.#list.mark(index);
  }
}

function drawSummary(sides, part) {
  const outcome = ({ name, round, steps }, side) =>
    facts('dl.fields', [
      ['Agent', name],
      part && [`Move ${part.number}`, steps[part.at[side]].text.replace(/^You: /, '')],
      ['Net', round.net === null ? 'Still in play' : netOf(round.net)],
      tokensRow(notesIn(round)),
    ]);
  const games = new Set(sides.map(({ round }) => gameName(round.gameType)));
  const found = !part
    ? 'Both made the same moves.'
    : `They part at move ${part.number}${part.sawTheSame ? ', with the same table before them' : ', but were shown different tables: these may be different deals'}.`;
  return el(
    'div.panel.game',
    {},
    el('div.title', {}, el('h2', {}, [...games].join(' and ')), el('span', {}, found)),
    el('div.outcomes', {}, ...sides.map(outcome)),
  );
}

function drawComparison(page, rounds, wantedStep) {
  const sides = rounds.map((round, side) => new Side('ab'[side], round, show));
  if (sides.some(({ steps }) => steps.length === 0)) {
    return fill(page, el('p.empty', {}, 'The history no longer has the steps of both rounds.'));
  }
  const part = parting(sides.map(({ steps }) => steps));
  const start = part ? Math.max(...part.at) : 0;
  for (const [index, side] of sides.entries()) side.offset = part ? start - part.at[index] : 0;
  const count = Math.max(...sides.map(({ steps, offset }) => offset + steps.length));
  const stepper = new Stepper(show, part && button('button.repeats', 'Where they part', () => show(start)));

  function show(wanted) {
    const index = stepper.moveTo(wanted, count);
    for (const side of sides) side.show(index);
    history.replaceState(null, '', `${location.hash.split('?')[0]}?step=${index + 1}`);
  }

  const pair = el('div.pair.replay', {}, ...sides.map((side) => side.element));
  page.replaceChildren(drawSummary(sides, part), el('div.panel.pinned', {}, stepper.element), pair);
  show(Number.isNaN(wantedStep) ? start : wantedStep);
}

export class CompareView {
  #page = byId('compare-view');
  #request = null;

  /** The ids are as the URL has them, already encoded. */
  open({ ids, step }) {
    this.#request = { ids, step: Number.parseInt(step, 10) - 1, isDue: true };
    this.#page.replaceChildren(el('p.hint', {}, 'Reading the rounds…'));
  }

  async refresh() {
    const request = this.#request;
    if (!request.isDue) return;
    request.isDue = false;
    try {
      const rounds = await Promise.all(request.ids.map((id) => get(`/rounds/${id}`)));
      await learnGames(rounds.map((round) => round.gameType));
      if (request === this.#request && !this.#page.hidden) drawComparison(this.#page, rounds, request.step);
    } catch (error) {
      request.isDue = !(error.status < 500);
      const text = error.code === 'ROUND_NOT_FOUND' ? GONE : error.message;
      if (request === this.#request) fill(this.#page, el('p.banner.bad', { role: 'alert' }, text));
    }
  }
}
