// Texas hold'em.
import { areCards, cards } from '../lib/cards.js';
import { el, hint } from '../lib/dom.js';
import { isNumber, objectsIn } from '../lib/json.js';
import { isUs, playerName, samePlayer } from '../lib/players.js';
import { amount, label } from '../lib/words.js';
import { betting } from './holdem-betting.js';
import { entriesFor, felt, figure, idOf, seat, seatList, spot, totalOf } from './parts.js';

const boardOf = ({ state, result }) => result?.communityCards ?? state?.communityCards;
const ourCards = ({ state, lastDecision }) =>
  [state?.holeCards, lastDecision?.gameState?.holeCards].find((held) => held?.length > 0);
const mark = (selector, text) => el(`span.badge${selector}`, {}, text);

export const fits = (scene) => areCards(boardOf(scene)) && areCards(ourCards(scene) ?? []);

export const isDealtIn = (scene) => ourCards(scene) !== undefined;

/** A bet that nobody called goes back to its player, so the last pot is what the winners shared. */
const finalPot = ({ pots, winners }) => totalOf(pots) || totalOf(winners, 'grossAmount') || null;

function doing({ status, move, bet }) {
  if (status === 'folded') return 'Folded';
  // The bet is all of this street's, which is more than a call that follows an earlier bet has cost.
  if (move === 'call' && bet > 0) return `Call to ${amount(bet)}`;
  if (move) return label(move) + (bet > 0 ? ` ${amount(bet)}` : '');
  if (status === 'all_in') return 'All in';
  return bet > 0 ? `Bet ${amount(bet)}` : status === 'waiting' ? 'Waiting' : '';
}

function drawPlayer(player, { state, result, decision }, toAct) {
  const id = idOf(player);
  const [shown] = entriesFor(result?.showdown, id);
  const isToAct = !result && (decision ? isUs(id) : samePlayer(id, toAct));
  const hasWon = entriesFor(result?.winners, id).length > 0;
  return seat(player, result, {
    look: isToAct || hasWon ? '.marked' : player.status === 'folded' ? '.out' : '',
    marks: [
      samePlayer(id, state?.gameState?.button) &&
        el('span.button-mark', { role: 'img', ariaLabel: 'Button', title: 'The dealer button' }, 'D'),
    ],
    content: [
      el(
        'div.doing',
        {},
        shown ? cards(shown.holeCards) : null,
        hint(shown?.hand ? label(shown.hand) : doing(player)),
        isToAct && mark('.warn', 'To act'),
        hasWon && mark('.good', 'Winner'),
      ),
    ],
  });
}

export function drawTable(scene) {
  const { players, pot, toAct } = betting(scene);
  const phase = scene.result ? 'Board' : label(scene.state.gameState?.phase ?? 'Board');
  const held = ourCards(scene);
  return el(
    'div.game',
    {},
    felt(
      spot('Your cards', cards(held, 2, 'dealt')),
      spot(phase, cards(boardOf(scene), 5, 'dealt')),
      figure('Pot', scene.result ? finalPot(scene.result) : pot),
    ),
    seatList(players.map((player) => drawPlayer(player, scene, toAct))),
  );
}

export function drawResult(scene) {
  const { result } = scene;
  const winner = ({ playerId, netAmount }) => {
    const [shown] = entriesFor(result.showdown, playerId);
    const prize = isNumber(netAmount) ? ` ${amount(netAmount)}` : '';
    const hand = shown?.hand ? ` with ${label(shown.hand).toLowerCase()}` : '';
    return spot(`${playerName(playerId)} took${prize}${hand}`, cards(shown?.holeCards, 2));
  };
  return el(
    'div.spots',
    {},
    ...objectsIn(result.winners).slice(0, 10).map(winner),
    ourCards(scene) && spot('Your cards', cards(ourCards(scene))),
    boardOf(scene).length > 0 && spot('Board', cards(boardOf(scene))),
  );
}
