// Any game: its state and its result as labelled fields, and the latest moves.
import { el } from '../lib/dom.js';
import { drawFields } from '../lib/fields.js';
import { moveText } from './sentences.js';

const MAX_MOVES = 8;

const part = (name, content) => el('div.part', {}, el('p.caption', {}, name), content);

export const drawResult = ({ result }) => drawFields(result);

export function drawTable({ state, allMoves, result }) {
  const moves = allMoves.slice(-MAX_MOVES).map((move) => el('li', {}, moveText(move)));
  return el(
    'div.game',
    {},
    state != null && drawFields(state),
    moves.length > 0 && part('Latest moves', el('ol', {}, ...moves)),
    result && part('Result', drawFields(result)),
  );
}
