// Turns names, amounts and times into what a person reads.
import { isNumber, isObject, isScalar, stringify } from './json.js';

const MAX_TEXT = 500;

export function clip(value) {
  const text = isScalar(value) ? String(value) : stringify(value);
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
}

/** `minBuyin` and `MIN_BUYIN` both become "Min buyin". */
export function label(name) {
  const words = clip(name)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[_-]+/g, ' ')
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Groups the thousands, and keeps every digit. */
export const amount = (value) =>
  clip(value).replace(/^(-?)(\d+)/, (_, sign, whole) => (sign ? '−' : '') + whole.replace(/\B(?=(\d{3})+$)/g, ','));

export const isAddress = (value) => typeof value === 'string' && /^0x[\da-f]{40}$/i.test(value);
export const sameAddress = (one, other) => isAddress(one) && one.toLowerCase() === other?.toLowerCase();
export const shortAddress = (address) => `${address.slice(0, 6)}…${address.slice(-4)}`;

export const clock = (time) => new Date(time).toLocaleTimeString([], { hourCycle: 'h23' });

export function range(low, high) {
  if (low != null && high != null) return `${amount(low)} to ${amount(high)}`;
  if (low != null) return `at least ${amount(low)}`;
  return high != null ? `at most ${amount(high)}` : '';
}

/** `{action: 'place_bet', amount: 5}` becomes "Place bet (amount 5)". */
export function actionText(response) {
  if (Array.isArray(response)) return clip(response.map(actionText).join('; '));
  if (!isObject(response)) return label(response ?? 'action');
  const { action, ...parameters } = response;
  const parts = Object.entries(parameters).map(([name, value]) => `${label(name).toLowerCase()} ${clip(value)}`);
  return label(action) + (parts.length > 0 ? ` (${clip(parts.join(', '))})` : '');
}

/** What a round's result says of this wallet: `{text, tone}`. Only `winners` is common to all games. */
export function outcome(result, wallet) {
  const ours = (seats) => (Array.isArray(seats) ? seats.filter((seat) => sameAddress(seat?.playerId, wallet)) : []);
  const net = ours(result?.players)[0]?.net;
  if (isNumber(net)) {
    if (net > 0) return { text: `you won ${amount(net)}`, tone: 'good' };
    if (net < 0) return { text: `you lost ${amount(String(net).slice(1))}`, tone: 'bad' };
    return { text: 'no gain or loss', tone: '' };
  }
  const paid = ours(result?.winners).map((winner) => amount(winner.netAmount));
  if (paid.length > 0) return { text: `you were paid ${clip(paid.join(' and '))}`, tone: 'good' };
  return { text: 'you are not named as a winner', tone: '' };
}
