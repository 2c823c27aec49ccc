// What every view shows of the status: a badge, and a banner for each thing that is wrong just now.
import { byId, say, setText } from '../lib/dom.js';
import { clip, label } from '../lib/words.js';
import { limitedText, playState, stopText } from './stops.js';

const STATES = new Map([
  ['CONNECTING', { text: 'Connecting', tone: 'warn', meaning: 'Signing in to the game server' }],
  ['READY', { text: 'Connected', tone: 'good', meaning: 'Signed in' }],
  ['RECONNECTING', { text: 'Reconnecting', tone: 'warn', meaning: 'The connection dropped; trying again' }],
  ['AWAITING_SIGNATURE', { text: 'Needs a signature', tone: 'warn', meaning: 'Waiting for the wallet to sign in' }],
  ['DRAINING', { text: 'Draining', tone: 'warn', meaning: 'Finishing rounds, then leaving' }],
  ['FAILED', { text: 'Failed', tone: 'bad', meaning: 'Stopped: retrying cannot help' }],
]);

export const stateOf = ({ state }) => STATES.get(state) ?? { text: label(state), tone: 'warn', meaning: label(state) };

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
  const play = playState(status);
  return status.state === 'READY' && play.tone !== 'good' ? play : stateOf(status);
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
  say(byId('limited'), limitedText(status));
  say(byId('warnings'), status.warnings.join(' '));
  say(byId('trouble'), troubleText(status));
}
