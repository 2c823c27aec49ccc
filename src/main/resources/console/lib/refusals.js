// A refusal in a person's words. The sidecar's own are for programmers: they name routes, fields and settings.
import { amount, capital, clip, label } from './words.js';

const LIMITS = new Map([
  ['maxStakePerRound', 'Stake in one round'],
  ['maxBuyIn', 'Buy-in'],
  ['maxTables', 'Number of tables'],
  ['dailyLoss', 'Loss in 24 hours'],
  ['totalLoss', 'Total loss'],
  ['maxTimeouts', 'Timeouts in a row'],
]);

const FIXED = new Map([
  ['PAUSED', 'Play is paused.'],
  ['DRAINING', 'The sidecar is leaving its tables, and joins no new one.'],
  ['NOT_CONNECTED', 'The sidecar is not connected to the game server just now.'],
  ['DECISION_CLOSED', 'Too late: that turn is over.'],
  ['DECISION_NOT_FOUND', 'Too late: that turn is over.'],
  ['ACTION_NOT_AVAILABLE', 'That move was not on offer.'],
  ['TABLE_FULL', 'Every seat at this table is taken.'],
  ['TABLE_NOT_FOUND', 'That table is gone.'],
  ['ROUND_NOT_FOUND', 'The books have no such round. One that was not played is not kept.'],
  ['INSUFFICIENT_BALANCE', 'The balance does not cover that.'],
  ['RATE_LIMITED', 'The game server asks us to slow down. Try again shortly.'],
]);

export const limitNames = () => [...LIMITS.keys()];
export const limitName = (limit) => LIMITS.get(limit) ?? label(limit);

function limitText({ limit, limitValue, price, priceBasis, remaining, used, action, retryAfterSeconds }) {
  if (limit === 'allowedGames') return 'This game is not among the allowed games.';
  if (limit === 'deniedActions') return 'The owner has ruled this move out.';
  const bound = `the limit on the ${limitName(limit).toLowerCase()}${limitValue == null ? '' : `, ${amount(limitValue)}`}`;
  const isJoin = action ? action.action === 'join' : priceBasis == null;
  if (isJoin && price != null && remaining != null) {
    const later =
      retryAfterSeconds == null
        ? ''
        : ` Or try again within ${retryAfterSeconds} s, when the tables that you left are booked.`;
    return `A buy-in of ${amount(price)} could pass ${bound}. There is room for ${amount(remaining)}.${later}`;
  }
  if (price != null) {
    const left = remaining == null ? '' : ` At most ${amount(remaining)} more may be staked.`;
    return `That counts as ${amount(price)}, and would pass ${bound}.${left}`;
  }
  const isReached = used != null && Number(used) >= Number(limitValue);
  return isReached ? `Play has reached ${bound}.` : `It is not known whether that would pass ${bound}.`;
}

/** A fault's message starts with the field's own name. */
function faultText({ path, message }) {
  const [, field] = path.split('/');
  const text = field && message.startsWith(field) ? label(field) + message.slice(field.length) : capital(message);
  return text.endsWith('.') ? text : `${text}.`;
}

/** Takes a problem, or a history entry about one. */
export function refusalText(refusal) {
  const { code, errors, detail, message } = refusal;
  if (code === 'LIMIT_EXCEEDED' && refusal.limit) return limitText(refusal);
  if (errors?.length > 0) return clip(errors.map(faultText).join(' '));
  return FIXED.get(code) ?? clip((detail ?? message) || label(code ?? 'No reason was given'));
}
