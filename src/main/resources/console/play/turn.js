// Our side of a table: the open decision with its countdown and controls, and what we have done in this round.
import { failureText, moveText } from '../games/sentences.js';
import { el, fill, hint, say, setText } from '../lib/dom.js';
import { isUs } from '../lib/players.js';
import { refusalText } from '../lib/refusals.js';
import { actionText, clip, duration, phrase } from '../lib/words.js';
import { Controls } from './controls.js';

const URGENT_SECONDS = 5;
const MAX_ACTIONS = 12;

function drawAction(entry) {
  const { type, action, automatic, tookMs, note, failure } = entry;
  const refusal = type === 'action_refused' ? `Refused: ${refusalText(entry)}` : failure && failureText(failure);
  const how = automatic ? 'by default' : tookMs == null ? 'sent' : `sent after ${duration(tookMs)}`;
  return el(
    'li',
    {},
    actionText(action),
    ' ',
    refusal ? el('span.bad', {}, refusal) : hint(how),
    note != null && el('p.note', {}, clip(phrase(note), 200)),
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
  #actions = el('div');
  #scene;

  constructor(onUse) {
    this.controls = new Controls(onUse);
    const heading = el('div.heading', {}, this.#title, this.#seconds);
    this.element = el('div.turn', {}, heading, this.#bar, this.controls.element, this.#rejection, this.#actions);
  }

  draw({ decision, scene }, now) {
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
    say(
      this.#rejection,
      rejection && `The server refused the last answer: ${clip(rejection.message ?? rejection.code)}`,
    );
    this.controls.draw(decision, now);
    if (scene !== this.#scene) fill(this.#actions, drawOurActions(scene));
    this.#scene = scene;
  }
}
