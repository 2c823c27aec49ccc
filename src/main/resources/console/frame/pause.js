// The owner's switches: pausing, resuming, and lifting a drain.
import { get, Problem, post, request } from '../lib/api.js';
import { attempt, byId, say, setText } from '../lib/dom.js';
import { askOwnerToken } from '../lib/token.js';
import { drainText, pauseText } from './stops.js';

const PAUSE_TIMEOUT_MS = 5000;

const control = byId('pause');
const refusal = byId('pause-error');
let status;
/** Why the last Pause failed. It is shown until play is seen to be paused, whatever else changes. */
let failure = null;

/** The token is asked for first, since a try without it would be recorded as one that was refused. */
async function lift(method, route, needsOwner) {
  const call = (token) => request(route, { method, token });
  if (!needsOwner || !(await get('/access')).hasOwnerToken) return call();
  for (let token = await askOwnerToken(false); token; token = await askOwnerToken(true)) {
    try {
      return await call(token);
    } catch (error) {
      if (error.heldBy || (error.code !== 'OWNER_ONLY' && error.code !== 'UNAUTHORIZED')) throw error;
    }
  }
}

function resume() {
  failure = null;
  if (status.controlFile?.paused) throw new Error('The control file sets this pause, and no token lifts it.');
  return lift('POST', '/resume', true);
}

const undrain = () =>
  lift('DELETE', '/drain', status.drainedByOwner).catch((error) => {
    throw error.code === 'DRAINING'
      ? new Error('The sidecar is shutting down, so this drain cannot be lifted.')
      : error;
  });

async function pause() {
  failure = await post('/pause', undefined, { priority: 'high', timeoutMs: PAUSE_TIMEOUT_MS }).then(
    () => null,
    (error) => error,
  );
}

control.onclick = () => attempt(control, refusal, status.paused ? resume : pause);
byId('undrain').onclick = ({ target }) => attempt(target, refusal, undrain);

function failureText(outage) {
  // A pause holds even if the sidecar could not save it.
  if (status.paused) return failure.message;
  const cause = failure instanceof Problem ? failure.message : 'The sidecar did not answer when Pause was pressed.';
  return `Play is not paused${outage ? ', as far as is known' : ''}. ${cause} Press Pause again.`;
}

export function drawPause(latest, outage) {
  const hasResumed = status?.paused && !latest.paused;
  status = latest;
  if (hasResumed || (status.paused && !(failure instanceof Problem))) failure = null;
  control.disabled = false;
  control.classList.toggle('primary', status.paused);
  setText(control, status.paused ? 'Resume' : 'Pause');
  say(byId('not-paused'), failure && failureText(outage));
  say(byId('paused'), pauseText(status) || null);
  byId('drained').hidden = !drainText(status);
  setText(byId('drained-text'), drainText(status) || '');
  byId('undrain').hidden = Boolean(status.controlFile?.drain);
}
