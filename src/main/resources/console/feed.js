// Recent events, each as a sentence. Problems have a list of their own, so that busy tables cannot push them out.
import { byId, el, KeyedViews } from './dom.js';
import { isObject } from './json.js';
import { actionText, clip, clock, isAddress, label, outcome, sameAddress, shortAddress } from './words.js';

const MAX_ENTRIES = 50;

const CLOSINGS = new Map([
  ['answered', 'Answer sent'],
  ['passed', 'You passed'],
  ['timeout', 'Time ran out'],
  ['window_closed', 'Betting closed'],
  ['superseded', 'The table moved on before an answer'],
  ['cancelled', 'The decision went with the seat'],
]);
const DEPARTURES = new Map([
  ['left', 'You left the table'],
  ['session_lost', 'The seat was lost with the session'],
  ['limit', 'Left the table at a limit'],
  ['shutdown', 'Left the table to drain'],
]);

const fault = ({ code, message }) => `${clip(message)} (${clip(code)})`;

function playerAction({ payload }, wallet) {
  if (!isObject(payload) || payload.action === undefined) return `A player acted: ${clip(payload)}`;
  const { playerId = 'A player', ...action } = payload;
  const other = isAddress(playerId) ? shortAddress(playerId) : clip(playerId);
  return `${sameAddress(playerId, wallet) ? 'You' : other}: ${actionText(isObject(action.action) ? action.action : action)}`;
}

const closing = ({ reason, action }) =>
  (CLOSINGS.get(reason) ?? label(reason)) + (action ? `: ${actionText(action)}` : '');
const always = () => true;

/** The events that are worth a line. States and open decisions are shown at their tables. */
const KINDS = new Map(
  Object.entries({
    status: {
      text: ({ state }) => `Connection: ${label(state).toLowerCase()}`,
      isProblem: ({ lastError, state }) => lastError && state !== 'READY',
    },
    decision_closed: { text: closing, isProblem: ({ reason }) => reason === 'timeout' },
    player_action: { text: playerAction },
    round_result: { text: ({ payload }, wallet) => `Round over: ${outcome(payload, wallet).text}` },
    table_left: {
      text: ({ reason }) => DEPARTURES.get(reason) ?? `Left the table: ${clip(reason)}`,
      isProblem: ({ reason }) => reason === 'session_lost' || reason === 'limit',
    },
    fairness: {
      text: ({ verified }) => `The revealed seed ${verified ? 'matches' : 'does not match'} its commitment`,
      isProblem: ({ verified }) => !verified,
    },
    action_failed: { text: (data) => `${actionText(data.action)} failed: ${fault(data)}`, isProblem: always },
    server_error: { text: (data) => `Server error: ${fault(data)}`, isProblem: always },
    violation: { text: (data) => `The server broke the protocol: ${fault(data)}`, isProblem: always },
    gap: { text: () => 'This page missed some events' },
  }),
);

const everything = [];
const problems = [];
let ourWallet;

function remember(entries, entry) {
  entries.push(entry);
  if (entries.length > MAX_ENTRIES) entries.shift();
}

export function recordEvent(name, data) {
  const kind = KINDS.get(name);
  if (!kind) return;
  const entry = { kind, data, time: Date.now(), isProblem: kind.isProblem?.(data) };
  remember(everything, entry);
  if (entry.isProblem) remember(problems, entry);
}

function line({ kind, data, time, isProblem }) {
  const where = data.tableId == null ? null : el('code', {}, clip(data.tableId));
  const text = el(isProblem ? 'p.bad' : 'p', {}, kind.text(data, ourWallet));
  return { element: el('li', {}, text, el('p.hint', {}, el('time', {}, clock(time)), ' ', where)) };
}

const list = new KeyedViews({ append: (element) => byId('events').prepend(element) }, line);

byId('only-problems').onchange = () => list.keep([]);

export function drawFeed(wallet) {
  ourWallet = wallet;
  const entries = byId('only-problems').checked ? problems : everything;
  list.keep(entries);
  byId('no-events').hidden = entries.length > 0;
}
