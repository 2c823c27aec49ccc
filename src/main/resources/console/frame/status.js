// What every view shows of the status: a badge, and a banner for each thing that is wrong just now.
import { byId, say, setText } from '../lib/dom.js';
import { limitName } from '../lib/refusals.js';
import { amount, clip, label, moment } from '../lib/words.js';

const BY_FILE = 'the control file is changed';
const STATES = new Map([
  ['CONNECTING', { text: 'Connecting', tone: 'warn', meaning: 'Signing in to the game server' }],
  ['READY', { text: 'Connected', tone: 'good', meaning: 'Signed in' }],
  ['RECONNECTING', { text: 'Reconnecting', tone: 'warn', meaning: 'The connection dropped; trying again' }],
  ['AWAITING_SIGNATURE', { text: 'Needs a signature', tone: 'warn', meaning: 'Waiting for the wallet to sign in' }],
  ['DRAINING', { text: 'Draining', tone: 'warn', meaning: 'Finishing rounds, then leaving' }],
  ['FAILED', { text: 'Failed', tone: 'bad', meaning: 'Stopped: retrying cannot help' }],
]);

export const stateOf = ({ state }) => STATES.get(state) ?? { text: label(state), tone: 'warn', meaning: label(state) };

function lossStop({ stoppedBy, stoppedUntil, limits }) {
  const use = limits[stoppedBy];
  if (!use) return `Play is stopped by ${label(stoppedBy).toLowerCase()}.`;
  const name = limitName(stoppedBy).toLowerCase();
  if (use.used === null) return `Play is stopped until the server's transactions can be read: the ${name} is unknown.`;
  const until = stoppedUntil ? moment(stoppedUntil) : 'the limit is raised';
  return `Play is stopped until ${until}: the ${name}, ${amount(use.used)}, has reached its limit of ${amount(use.limit)}.`;
}

function stopText(status) {
  switch (status.stoppedBy) {
    case null:
      return null;
    case 'pause':
      return `Play is paused until ${status.controlFile?.paused ? BY_FILE : 'someone resumes it'}. Joins and bets are refused; passing and leaving go on.`;
    case 'drain':
      return `Play is stopped until ${status.controlFile?.drain ? BY_FILE : 'the drain is lifted'}. Rounds in play are finished, and then each table is left.`;
    case 'storage':
      return 'Play is stopped until the sidecar can write to its disk again.';
    default:
      return lossStop(status);
  }
}

/** The last error stays in the status after a recovery, so it is shown only while it still matters. */
function troubleText({ state, lastError, storageError, controlError, books }) {
  const isConnected = state === 'READY' || state === 'DRAINING';
  return [
    !isConnected && lastError && `Not connected: ${clip(lastError.message)}`,
    storageError && `The sidecar cannot save its state: ${storageError}`,
    controlError && `The last good control file still holds. ${controlError}`,
    books.error && `The books are not up to date: ${books.error}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function badge(status, outage) {
  if (outage) return { text: 'Offline', tone: 'bad' };
  if (status.state !== 'READY' || !status.stoppedBy) return stateOf(status);
  return { text: status.paused ? 'Paused' : 'Stopped', tone: 'warn' };
}

/** `status` is null until the first one arrives. */
export function drawStatus(status, outage) {
  say(byId('offline'), outage && `This page may be out of date, and keeps trying. ${outage}`);
  if (!status && !outage) return;
  const { text, tone } = badge(status, outage);
  setText(byId('state'), text);
  byId('state').className = `badge ${tone}`;
  if (!status) return;
  say(byId('stopped'), stopText(status));
  say(byId('trouble'), troubleText(status));
}
