// The connection, the limits and the banners: all that /v1/status says but the balance.
import { byId, el, fill, say, setText } from './dom.js';
import { gameName } from './games.js';
import { amount, clip, isAddress, label, shortAddress } from './words.js';

const STATES = new Map([
  ['CONNECTING', { text: 'Connecting', tone: 'warn', meaning: 'Signing in to the game server' }],
  ['READY', { text: 'Connected', tone: 'good', meaning: 'Signed in and ready to play' }],
  ['RECONNECTING', { text: 'Reconnecting', tone: 'warn', meaning: 'The connection dropped; trying again' }],
  ['AWAITING_SIGNATURE', { text: 'Needs a signature', tone: 'warn', meaning: 'Waiting for the wallet to sign in' }],
  ['DRAINING', { text: 'Draining', tone: 'warn', meaning: 'Finishing rounds, then leaving' }],
  ['FAILED', { text: 'Failed', tone: 'bad', meaning: 'Stopped: retrying cannot help' }],
]);
const OFFLINE = { text: 'Offline', tone: 'bad', meaning: 'Unknown until the sidecar answers' };

const facts = (rows) =>
  el('dl.facts', {}, ...rows.map(([name, ...value]) => el('div', {}, el('dt', {}, name), el('dd', {}, ...value))));

function limitRow(name, use) {
  if (!use) return [name, el('span.hint', {}, 'no limit')];
  const { limit, used, source } = use;
  const text = `${used === null ? 'unknown' : amount(used)} of ${amount(limit)} `;
  const ratio = limit > 0 ? Number(used) / Number(limit) : 1;
  const tone = ratio >= 1 ? '.bad' : ratio >= 0.8 ? '.warn' : '';
  const bar = used === null ? null : el(`progress${tone}`, { value: ratio, ariaLabel: `${name}, part used` });
  return [name, text, el('span.hint', {}, `set by the ${source}`), bar];
}

function drawLimits({ maxStakePerRound, dailyLoss, allowedGames, deniedActions }) {
  const names = (list, name) => (list.length > 0 ? clip(list.map(name).join(', ')) : el('span.hint', {}, 'none'));
  return facts([
    limitRow('Stake per round', maxStakePerRound),
    limitRow('Loss in 24 hours', dailyLoss),
    ['Allowed games', allowedGames ? names(allowedGames, gameName) : el('span.hint', {}, 'all')],
    ['Denied actions', names(deniedActions, label)],
  ]);
}

/** `status` is null until the first one arrives. */
export function drawStatus(status, offline) {
  byId('offline').hidden = !offline;
  if (!status && !offline) return;
  const unknown = () => ({ text: label(status.state), tone: 'warn', meaning: label(status.state) });
  const { text, tone, meaning } = offline ? OFFLINE : (STATES.get(status.state) ?? unknown());
  setText(byId('state'), text);
  byId('state').className = `badge ${tone}`;
  if (!status) return;

  const { walletAddress, practice, lastError, storageError } = status;
  const wallet = isAddress(walletAddress) ? el('code', { title: walletAddress }, shortAddress(walletAddress)) : '–';
  const connection = facts([
    ['State', meaning],
    ['Server', practice ? 'Built-in practice house' : 'Set by A2G_SERVER_URL'],
    ['Wallet', wallet],
    ['Play', status.paused ? 'Paused' : 'Allowed'],
  ]);
  fill(byId('connection'), connection);
  fill(byId('limits'), drawLimits(status.limits));
  say(byId('last-error'), lastError && `Last error: ${clip(lastError.message)} (${clip(lastError.code)})`);
  say(byId('notice'), status.notice);
  say(byId('storage-error'), storageError && `The sidecar cannot save its state: ${storageError}`);
  byId('paused').hidden = !status.paused;
}
