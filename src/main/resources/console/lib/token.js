// Asks a person for a token. The API token is kept for the life of the tab; the owner's is never kept.
import { byId, onSubmit, say, setText } from './dom.js';
import { keptForTab } from './storage.js';

const REFUSED = 'That token was refused.';

const dialog = byId('token');
const input = byId('token-input');
const apiToken = keptForTab('a2g-api-token');

let asking = null;
let lastPrompt = Promise.resolve();

onSubmit(byId('token-form'), () => dialog.close('given'));
byId('token-cancel').onclick = () => dialog.close();

/** Resolves to the token, or to null if the person declines. Prompts take turns, so none gets another's answer. */
function ask(prompt) {
  lastPrompt = lastPrompt.then(() => show(prompt));
  return lastPrompt;
}

function show({ title, help, error, optional }) {
  setText(byId('token-title'), title);
  setText(byId('token-help'), help);
  say(byId('token-error'), error);
  byId('token-cancel').hidden = !optional;
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      resolve(dialog.returnValue === 'given' ? input.value.trim() : null);
      input.value = '';
    };
    dialog.addEventListener('close', closed, { once: true });
  });
}

export const currentToken = () => apiToken.get();

/** Why this token may not be kept, or null. The owner's would open the API too, so only the sidecar can tell. */
async function objection(token) {
  try {
    const response = await fetch('v1/access', { headers: { Authorization: `Bearer ${token}` } });
    if (!response.ok) return REFUSED;
    const { admittedBy } = await response.json();
    return admittedBy === 'owner'
      ? 'That is the owner’s token, which this page never keeps. Enter the other one.'
      : null;
  } catch {
    return 'The sidecar did not answer, so the token could not be checked.';
  }
}

async function askApiToken(error) {
  const token = await ask({
    title: 'This sidecar needs its token',
    help: 'Enter the value of A2G_API_TOKEN. It is kept until this tab closes.',
    error,
  });
  const fault = token && (await objection(token));
  return fault ? askApiToken(fault) : token;
}

/** Resolves when there may be a better token than the one refused. Calls that were refused together share one prompt. */
export async function replaceToken(refusedToken) {
  if (refusedToken !== apiToken.get()) return;
  asking ??= askApiToken(refusedToken && REFUSED).then((token) => {
    apiToken.set(token);
    asking = null;
  });
  await asking;
}

export const askOwnerToken = (refused) =>
  ask({
    title: 'Only the owner can let play go on',
    help: 'Enter the value of A2G_OWNER_TOKEN or, if that is not set, of the file owner.token in the state directory. It is used once and not kept.',
    error: refused ? REFUSED : null,
    optional: true,
  });
