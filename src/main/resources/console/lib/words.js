// Turns names, amounts and times into what a person reads.
import { isNumber, isObject, isScalar, stringify } from './json.js';

const MAX_TEXT = 500;
const MAX_DEPTH = 4;

export function clip(value, most = MAX_TEXT) {
  const text = isScalar(value) ? String(value) : stringify(value);
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** `minBuyin` and `MIN_BUYIN` both become "Min buyin". */
export const label = (name) =>
  capital(
    clip(name)
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .replace(/[_-]+/g, ' ')
      .toLowerCase(),
  );

/** Groups the thousands, and keeps every digit. */
export const amount = (value) =>
  clip(value).replace(/^(-?)(\d+)/, (_, sign, whole) => (sign ? '−' : '') + whole.replace(/\B(?=(\d{3})+$)/g, ','));

export const signed = (value) => (value > 0 ? '+' : '') + amount(value);
export const toneOf = (net) => (net > 0 ? 'good' : net < 0 ? 'bad' : 'even');

/** For a mean or an error, whose further digits say nothing. */
export const rounded = (value) => Number(Math.abs(value) >= 100 ? Math.round(value) : Number(value).toPrecision(3));

export const counted = (count, noun) => `${amount(count)} ${noun}${count === 1 ? '' : 's'}`;
export const clock = (time) => new Date(time).toLocaleTimeString([], { hourCycle: 'h23' });
export const moment = (time) =>
  `${new Date(time).toLocaleDateString([], { day: 'numeric', month: 'short' })}, ${clock(time)}`;
export const duration = (millis) => (millis < 1000 ? `${millis} ms` : `${(millis / 1000).toFixed(1)} s`);

export function range(low, high) {
  if (low != null && high != null) return `${amount(low)} to ${amount(high)}`;
  if (low != null) return `at least ${amount(low)}`;
  return high != null ? `at most ${amount(high)}` : '';
}

/** Any JSON, with no braces or quotes: "bet type red, numbers 1, 2". */
export function phrase(value, depth = 0) {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (isScalar(value)) return isNumber(value) ? amount(value) : clip(value ?? 'none');
  if (depth > MAX_DEPTH) return '…';
  if (Array.isArray(value)) return clip(value.map((item) => phrase(item, depth + 1)).join(', '));
  const part = ([name, member]) => `${label(name).toLowerCase()} ${phrase(member, depth + 1)}`;
  return clip(Object.entries(value).map(part).join(', '));
}

const aside = (fields) => (Object.keys(fields).length > 0 ? ` (${phrase(fields)})` : '');

/** What a bet is on, and its other fields: " on split 1, 2", " on dozen 3", " (side red)". */
function target(fields) {
  const { betType, numbers, dozen, column, ...rest } = fields;
  if (typeof betType !== 'string') return aside(fields);
  return ` on ${label(betType).toLowerCase()} ${phrase(dozen ?? column ?? numbers ?? '')}`.trimEnd() + aside(rest);
}

/** `{action: 'place_bet', amount: 5, betType: 'red'}` becomes "Place bet 5 on red". */
export function actionText(response) {
  if (Array.isArray(response)) return clip(response.map(actionText).join('; '));
  if (!isObject(response)) return label(response ?? 'action');
  const { action, amount: stake, ...rest } = response;
  return (
    label(action ?? 'action') +
    (stake && action !== 'fold' && action !== 'check' ? ` ${phrase(stake)}` : '') +
    target(rest)
  );
}

/** An offer's name with its price: "Call 50". */
export function offerName({ type, callAmount, cost }) {
  const price = callAmount ?? cost;
  return label(type) + (isNumber(price) ? ` ${amount(price)}` : '');
}

/** An offer with its bounds: "Raise 8 to 40". */
export function offerText(offer) {
  const bounds = range(offer.minAmount ?? offer.minBet, offer.maxAmount ?? offer.maxBet);
  return `${offerName(offer)} ${bounds}`.trim();
}

/** What an offer says beyond its price, its bounds and its lists of choices. */
export const offerTerms = (offer) =>
  aside(
    Object.fromEntries(
      Object.entries(offer).filter(
        ([name, value]) => isScalar(value) && !/^(type|callAmount|cost|(min|max)[A-Z].*)$/.test(name),
      ),
    ),
  );
