// Blackjack.
import { areCards, cards, isCard } from '../lib/cards.js';
import { el, hint } from '../lib/dom.js';
import { isNumber, objectsIn } from '../lib/json.js';
import { isUs } from '../lib/players.js';
import { amount, label } from '../lib/words.js';
import { entriesFor, felt, figure, idOf, playersOf, seat, seated, seatList, spot } from './parts.js';

const MAX_HANDS = 8;
const ACE = 14;

export function fits({ state, result }) {
  if (result) return Array.isArray(result.hands) && objectsIn(result.hands).every((hand) => areCards(hand.cards));
  if (state?.playerHand) return areCards(state.playerHand) && isCard(state.dealerUpCard);
  return playersOf(state).some((player) => Array.isArray(player.hands));
}

/** A hand is soft while an ace in it counts as 11. */
function valueText({ cards: held, value }) {
  const points = ({ rank }) => (rank === ACE ? 1 : Math.min(rank, 10));
  const isSoft = areCards(held) && value < 21 && value === held.reduce((sum, card) => sum + points(card), 10);
  return isSoft ? `soft ${value}` : amount(value);
}

function caption(name, hand) {
  const { value, outcome } = hand;
  const facts = [isNumber(value) && valueText(hand), outcome && label(outcome).toLowerCase()].filter(Boolean);
  return [name, facts.join(', ')].filter(Boolean).join(': ');
}

const handsOf = (player, result) =>
  (result ? entriesFor(result.hands, idOf(player)) : objectsIn(player.hands)).slice(0, MAX_HANDS);

function ourHands({ state, result }) {
  if (result) return objectsIn(result.hands).filter((hand) => isUs(hand.playerId));
  const listed = objectsIn(playersOf(state).find((player) => isUs(idOf(player)))?.hands);
  return listed.length > 0 || !state.playerHand ? listed : [{ cards: state.playerHand, value: state.handValue }];
}

function spots(scene) {
  const { state, result, decision } = scene;
  const dealer = result?.dealer ?? { cards: state?.dealerUpCard ? [state.dealerUpCard] : [] };
  const hands = ourHands(scene).slice(0, MAX_HANDS);
  const isInPlay = (hand) =>
    hands.length > 1 && decision && JSON.stringify(hand.cards) === JSON.stringify(state.playerHand);
  return [
    spot(caption('Dealer', dealer), cards(dealer.cards, 2, dealer.cards?.length > 0 ? 'down' : 'dealt')),
    ...hands.map((hand) => spot(caption(isInPlay(hand) ? 'Your hand in play' : 'Your hand', hand), cards(hand.cards))),
    hands.length === 0 && spot('Your hand', cards([], 2, 'dealt')),
  ];
}

function drawPlayer(player, result) {
  const hand = (each) => el('div.doing', {}, cards(each.cards), hint(caption('', each)));
  return seat(player, result, { content: isUs(idOf(player)) ? [] : handsOf(player, result).map(hand) });
}

/** The state's own bet is that of one hand, without the other hands and the insurance. */
const stakeOf = ({ staked, state }) => Math.max(staked, isNumber(state?.bet) ? state.bet : 0) || null;

export const drawTable = (scene) =>
  el(
    'div.game',
    {},
    felt(...spots(scene), figure('Staked', stakeOf(scene))),
    seatList(seated(scene).map((player) => drawPlayer(player, scene.result))),
  );

export const drawResult = (scene) =>
  scene.result.dealer || scene.result.hands.length > 0
    ? el('div.spots', {}, ...spots(scene))
    : hint('No cards were dealt.');
