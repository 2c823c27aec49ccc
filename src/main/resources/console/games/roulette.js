// European roulette.
import { el, grid, hint } from '../lib/dom.js';
import { isNumber, objectsIn } from '../lib/json.js';
import { isUs, playerName, samePlayer } from '../lib/players.js';
import { amount, label, phrase } from '../lib/words.js';
import { addChips, felt, idOf, playersOf, seat, seated, seatList, spot, totalOf } from './parts.js';
import { sentActions } from './scene.js';

const RED = new Set([1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36]);
const MAX_BETS = 60;
const EARLIER_SPINS = 10;
/** Bets on more numbers than this go by their name alone. */
const INSIDE_NUMBERS = 6;

const isPocket = (number) => Number.isInteger(number) && number >= 0 && number <= 36;

export const fits = ({ state, result }) =>
  result
    ? isPocket(result.winningNumber)
    : Array.isArray(state?.previousResults) && state.previousResults.every(isPocket);

export const colourOf = (number) => (number === 0 ? 'green' : RED.has(number) ? 'red' : 'black');

/** Our chips in a state, or undefined if it does not show them. */
export const stackOf = (state) =>
  [state?.chips, playersOf(state).find((player) => isUs(idOf(player)))?.chips].find(isNumber);

/** A server sends no state after a bet. It need not announce our own bets either, so those come from our entries. */
function afterBets(player, scene) {
  const { lastDecision, moves } = scene;
  if (isUs(idOf(player)) && lastDecision) {
    const ours = sentActions(scene).filter((entry) => entry.decisionId === lastDecision.decisionId);
    return { ...player, chips: addChips(stackOf(lastDecision.gameState), -totalOf(ours.map(({ action }) => action))) };
  }
  const theirs = moves.filter((move) => move.action === 'place_bet' && samePlayer(move.playerId, idOf(player)));
  return { ...player, chips: addChips(player.chips, -totalOf(theirs)) };
}

function pocket(number) {
  const colour = colourOf(number);
  return el(`span.pocket.${colour}`, { role: 'img', ariaLabel: `${number} ${colour}` }, String(number));
}

function place({ betType, numbers }) {
  const name = label(betType ?? 'bet');
  if (!Array.isArray(numbers) || numbers.length === 0) return name;
  if (numbers.length <= INSIDE_NUMBERS) return `${name} ${phrase(numbers)}`;
  return betType === 'dozen' || betType === 'column'
    ? `${name} ${phrase([numbers[0], numbers[1], '…', numbers.at(-1)])}`
    : name;
}

function drawBets(bets, isSettled) {
  if (bets.length === 0) return hint(isSettled ? 'No bets.' : 'No bets yet.');
  const row = (bet) => [
    playerName(bet.playerId),
    place(bet),
    phrase(bet.amount),
    isNumber(bet.payout) ? amount(bet.payout) : '–',
  ];
  return grid('Bets', ['Player', 'Bet', 'Stake', 'Paid'], bets.slice(0, MAX_BETS).map(row));
}

export function drawTable(scene) {
  const { state, result, allMoves } = scene;
  const earlier = Array.isArray(state?.previousResults)
    ? state.previousResults.slice(0, EARLIER_SPINS).filter(isPocket)
    : [];
  const bets = Array.isArray(result?.bets)
    ? objectsIn(result.bets)
    : allMoves.filter((move) => move.action === 'place_bet');
  return el(
    'div.game',
    {},
    felt(
      spot('This spin', el('span.spin', {}, result ? pocket(result.winningNumber) : el('span.pocket', {}, '?'))),
      earlier.length > 0 && spot('Earlier spins, latest first', el('span.items', {}, ...earlier.map(pocket))),
    ),
    seatList(seated(scene).map((player) => seat(afterBets(player, scene), result, {}))),
    drawBets(bets, Boolean(result)),
  );
}

export function drawResult({ result }) {
  const ours = objectsIn(result.bets).filter((bet) => isUs(bet.playerId));
  return el('div.spots', {}, spot('Winning number', pocket(result.winningNumber)), drawBets(ours, true));
}
