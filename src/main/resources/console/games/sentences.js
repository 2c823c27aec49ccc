// Each history entry as a sentence, for the feed and the replay.
import { isObject } from '../lib/json.js';
import { isUs, playerName } from '../lib/players.js';
import { limitName, refusalText, serverText } from '../lib/refusals.js';
import { actionText, amount, clip, label, phrase } from '../lib/words.js';
import { moveOf } from './scene.js';

const CLOSINGS = new Map([
  ['passed', 'You passed'],
  ['timeout', 'Time ran out'],
  ['window_closed', 'Betting closed'],
  ['superseded', 'The table moved on before an answer'],
  ['cancelled', 'The turn went with the seat'],
]);
const DEPARTURES = new Map([
  ['left', 'You left the table'],
  ['session_lost', 'The seat was lost with the session'],
  ['limit', 'You left the table at a limit'],
  ['shutdown', 'You left the table to drain'],
]);

/** A2G's own moves whose price is what they cost. Another move's price may be only an upper bound. */
const PRICED = new Set(['call', 'all_in', 'double_down', 'split', 'insurance']);

/** With no reason, it is known only that the sidecar no longer holds the seat. */
export function departureText({ reason, limit }) {
  if (reason == null) return 'You no longer sit at this table';
  if (limit) return `You left the table at the limit on the ${limitName(limit).toLowerCase()}`;
  return DEPARTURES.get(reason) ?? `You left the table: ${clip(reason)}`;
}

/** Takes the entry of one of our actions, and gives its cost where the action itself names none: "Call 4". */
export function ownActionText({ action, price, offeredPrice }) {
  const cost = offeredPrice ?? (PRICED.has(action?.action) ? price : null);
  return actionText(cost > 0 ? { amount: cost, ...action } : action);
}

/** Takes a round of the books, or its result's entry. */
export function outcomeText({ net, netSource }) {
  if (net == null) return '';
  const size = amount(String(net).replace('-', ''));
  const text = net > 0 ? `You won ${size}` : net < 0 ? `You lost ${size}` : 'No gain or loss';
  return netSource === 'estimate' ? `${text}, by estimate` : text;
}

export function moveText(move) {
  if (!isObject(move) || move.action === undefined) return `A player acted: ${phrase(move)}`;
  const { playerId, ...action } = move;
  if (action.action !== 'top_up') return `${playerName(playerId)}: ${actionText(action)}`;
  return isUs(playerId)
    ? `Your stack was topped up with ${amount(action.amount)} from your wallet`
    : `${playerName(playerId)} topped up with ${amount(action.amount)}`;
}

/** A server also announces our own moves, which our own entries tell better. */
export const isEcho = (move) => isUs(move?.playerId) && move.action !== 'top_up';

export const failureText = (failure) =>
  `${failure.code === 'NOT_SENT' ? 'Not sent' : 'Refused'}: ${serverText(failure)}`;

const CHANGES = new Map([
  ['pause', ['paused play']],
  ['resume', ['lifted a pause', 'lift a pause']],
  ['drain', ['began a drain']],
  ['undrain', ['lifted a drain', 'lift a drain']],
]);

function controlText({ change, by, via, accepted, limit, value }) {
  const who =
    by === 'file' ? 'The control file' : by === 'agent' && via === 'console' ? 'Someone at the console' : `The ${by}`;
  if (change === 'file') return `${who} could not be used`;
  if (change === 'limit') return `${who} set a limit. ${limitName(limit)}: ${String(value ?? '') || 'none'}`;
  const [done, tried] = CHANGES.get(change) ?? [label(change), label(change)];
  return accepted ? `${who} ${done}` : `${who} tried to ${tried}, and was refused`;
}

const always = () => true;

const KINDS = new Map(
  Object.entries({
    table_joined: { text: ({ agent }) => (agent ? `You sat down as ${clip(agent)}` : 'You sat down') },
    table_rejoined: { text: ({ agent }) => (agent ? `You took the seat over as ${clip(agent)}` : 'You joined again') },
    table_update: { text: () => 'The table changed', isRoutine: true },
    decision: { text: ({ kind }) => (kind === 'window' ? 'Betting opened' : 'Your turn'), isRoutine: true },
    decision_closed: {
      text: ({ reason }) => reason !== 'answered' && (CLOSINGS.get(reason) ?? label(reason)),
      isProblem: ({ reason }) => reason === 'timeout',
    },
    action: { text: (entry) => `You: ${ownActionText(entry)}${entry.automatic ? ', by default' : ''}` },
    action_refused: {
      text: (entry) => `${actionText(entry.action)} was refused. ${refusalText(entry)}`,
      isProblem: always,
    },
    action_failed: { text: (entry) => `${actionText(entry.action)}. ${failureText(entry)}`, isProblem: always },
    action_resent: { text: ({ action }) => `${actionText(action)} was sent again after a reconnect` },
    action_unconfirmed: { text: ({ action }) => `${actionText(action)} may not have arrived`, isProblem: always },
    player_action: { text: ({ payload }) => !isEcho(moveOf(payload)) && moveText(moveOf(payload)) },
    result: { text: (entry) => `Round over. ${outcomeText(entry)}` },
    result_unreadable: { text: () => 'The round ended in a result that could not be read', isProblem: always },
    table_left: {
      text: departureText,
      isProblem: ({ reason }) => reason === 'session_lost' || reason === 'limit',
    },
    fairness: {
      text: ({ verified }) => `The revealed seed ${verified ? 'matches' : 'does not match'} the one promised`,
      isProblem: ({ verified }) => !verified,
      isRoutine: true,
    },
    control: { text: controlText, isProblem: ({ accepted }) => !accepted },
    server_error: {
      text: (entry) => `The server says: ${serverText(entry)}`,
      isProblem: always,
    },
    violation: { text: ({ message }) => `The server broke the protocol: ${clip(message)}`, isProblem: always },
  }),
);

/** `{text, isProblem, isRoutine}`, or null for an entry that tells a person nothing new. */
export function sentence(entry) {
  const kind = KINDS.get(entry.type);
  const text = kind?.text(entry);
  if (!text) return null;
  const isProblem = kind.isProblem?.(entry) ?? false;
  return { text, isProblem, isRoutine: Boolean(kind.isRoutine) && !isProblem };
}
