// What the games' views share.
import { el } from '../lib/dom.js';
import { isNumber, objectsIn } from '../lib/json.js';
import { isUs, playerName, samePlayer } from '../lib/players.js';
import { amount, signed, toneOf } from '../lib/words.js';

const MAX_PLAYERS = 23;

export const idOf = (player) => player.address ?? player.playerId ?? player.id;
export const playersOf = (state) => objectsIn(state?.gameState?.players).slice(0, MAX_PLAYERS);
export const entriesFor = (list, id) => objectsIn(list).filter((entry) => samePlayer(entry.playerId, id));

/** Chips are added for show only, so a double will do once its noise is cut off. */
export const addChips = (chips, more) => (isNumber(chips) ? Number((Number(chips) + more).toPrecision(12)) : chips);
export const totalOf = (list, field = 'amount') =>
  objectsIn(list).reduce((total, item) => addChips(total, isNumber(item[field]) ? Number(item[field]) : 0), 0);

/** The players in the state, or if we came too late for one, those in the result. */
export function seated({ state, result }) {
  const players = playersOf(state);
  return players.length > 0 ? players : objectsIn(result?.players).slice(0, MAX_PLAYERS);
}

/** A row of cards or numbers under its name. */
export const spot = (name, ...content) => el('div.spot', {}, el('span.caption', {}, name), ...content);
export const figure = (name, value) => isNumber(value) && spot(name, el('strong', {}, amount(value)));
export const felt = (...spots) => el('div.felt', {}, ...spots);
export const netOf = (net) => el(`strong.${toneOf(net)}`, {}, signed(net));

/** One player. Once there is a result, it gives their chips and their net. */
export function seat(player, result, { marks = [], look = '', content = [] }) {
  const id = idOf(player);
  const [final] = entriesFor(result?.players, id);
  const chips = final?.chips ?? player.chips;
  const name = el('div.name', {}, el('bdi', {}, playerName(id)), ...marks);
  const stack = el(
    'div.stack-size',
    {},
    isNumber(chips) && `${amount(chips)} chips`,
    Number(final?.net ?? 0) !== 0 && netOf(final.net),
  );
  return el(`li.seat${isUs(id) ? '.ours' : ''}${look}`, {}, name, stack, ...content);
}

export const seatList = (seats) => el('ul.seats', { ariaLabel: 'Players' }, ...seats);
