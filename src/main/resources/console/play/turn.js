// Our side of a table: the open decision with its countdown and controls, and the list of what we did in a round.
import { failureText, moveText, ownActionText } from '../games/sentences.js';
import { el, hint, say, setText } from '../lib/dom.js';
import { noteSummary } from '../lib/notes.js';
import { isUs } from '../lib/players.js';
import { refusalText, serverText } from '../lib/refusals.js';
import { duration } from '../lib/words.js';
import { Controls } from './controls.js';

const URGENT_SECONDS = 5;
const MAX_ACTIONS = 12;

function drawAction(entry) {
  const { type, automatic, tookMs, note, failure } = entry;
  const refusal = type === 'action_refused' ? `Refused: ${refusalText(entry)}` : failure && failureText(failure);
  const how = automatic ? 'by default' : tookMs == null ? 'sent' : `sent after ${duration(tookMs)}`;
  return el(
    'li',
    {},
    ownActionText(entry),
    ' ',
    refusal ? el('span.bad', {}, refusal) : hint(how),
    note != null && el('p.note', {}, noteSummary(note, 200)),
  );
}

export function drawOurActions({ actions, allMoves }) {
  const topUps = allMoves.filter((move) => move.action === 'top_up' && isUs(move.playerId));
  const lines = [
    ...topUps.map((move) => el('li.warn', {}, moveText(move))),
    ...actions.slice(-MAX_ACTIONS).map(drawAction),
  ];
  return el('ol.our-actions', { ariaLabel: 'Your moves' }, ...lines);
}

export class Turn {
  #title = el('h4', { ariaLive: 'polite' });
  #seconds = el('span.seconds', { role: 'timer' });
  #bar = el('progress', { ariaLabel: 'Time left' });
  #rejection = el('p.refusal', { role: 'status', hidden: true });
  #controls;

  constructor(onUse) {
    this.#controls = new Controls(onUse);
    const heading = el('div.heading', {}, this.#title, this.#seconds);
    this.element = el('div.turn', {}, heading, this.#bar, this.#controls.element, this.#rejection);
  }

  draw(table, now) {
    const { decision } = table;
    const left = decision ? Math.max(decision.endsAt - now, 0) : 0;
    const seconds = Math.ceil(left / 1000);
    setText(
      this.#title,
      decision ? (decision.kind === 'window' ? 'Place your bets' : 'Your turn') : 'Nothing to decide just now',
    );
    setText(this.#seconds, decision ? `${seconds} s` : '');
    this.#bar.value = decision ? left / Math.max(decision.endsAt - decision.seenAt, 1) : 0;
    this.element.classList.toggle('urgent', Boolean(decision) && seconds <= URGENT_SECONDS);
    const rejection = decision?.rejection;
    say(this.#rejection, rejection && `The server refused the last answer: ${serverText(rejection)}`);
    this.#controls.draw(table, now);
  }
}
