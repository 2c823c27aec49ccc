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
  ['MULTI_TABLE_UNSUPPORTED', 'This server allows one table at a time. Leave the other table first.'],
  ['GAME_NOT_FOUND', 'The game server does not have this game.'],
  ['INVALID_SPEC', 'The game server describes this game in a way that cannot be used. Its operator must mend that.'],
  ['UPSTREAM_ERROR', 'The game server could not be reached, or gave no usable answer.'],
  ['TOO_MANY', 'That is more than the sidecar takes at once.'],
  ['REQUEST_TOO_LARGE', 'That is too long to be sent.'],
  ['INTERNAL_ERROR', 'The sidecar failed at this. Its log says why.'],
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

const PLAIN_WORDS = [
  [/\bbuyIn\b/g, 'the buy-in'],
  [/\b[a-z]+(?:[A-Z][a-z]+)+\b/g, (name) => label(name).toLowerCase()],
  [/at least (\S+) and at most /g, 'from $1 to '],
  [/, as offered/g, ''],
  [/\ban integer\b/g, 'a whole number'],
  [/\ban array\b/g, 'a list'],
  [/\ba string\b/g, 'text'],
  [/\ba boolean\b/g, 'yes or no'],
  [/\b1 items\b/g, '1 item'],
];

const plain = (message) => PLAIN_WORDS.reduce((text, [word, better]) => text.replace(word, better), clip(message));
const stopped = (text) => (/[.!?…]$/.test(text) ? text : `${text}.`);

/** What a game server said, with its fields' names as words. */
export const serverText = ({ message, code }) => capital(message ? plain(message) : label(code));

/** A fault's message starts with its path: `numbers/0` is "Item 1 of numbers". */
function faultText({ path, message }) {
  const field = path.slice(1);
  if (!field || !message.startsWith(field)) return stopped(capital(plain(message)));
  const steps = field.split('/').map((step) => (/^\d+$/.test(step) ? `item ${Number(step) + 1}` : label(step)));
  return stopped(capital(steps.reverse().join(' of ').toLowerCase()) + plain(message.slice(field.length)));
}

/** Takes a problem, or a history entry about one. */
export function refusalText(refusal) {
  const { code, errors, detail, message, serverMessage } = refusal;
  if (code === 'LIMIT_EXCEEDED' && refusal.limit) return limitText(refusal);
  if (errors?.length > 0) return clip(errors.map(faultText).join(' '));
  if (code === 'UPSTREAM_ERROR' && serverMessage)
    return `The game server refused: ${stopped(serverText({ message: serverMessage }))}`;
  return FIXED.get(code) ?? clip((detail ?? message) || label(code ?? 'No reason was given'));
}
