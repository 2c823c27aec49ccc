// Asks a person for a token. The API token is kept for the life of the tab; the owner's is never kept.
import { byId, onSubmit, say, setText } from './dom.js';

const STORAGE_KEY = 'a2g-api-token';
const dialog = byId('token');
const input = byId('token-input');

let apiToken = withStorage((storage) => storage.getItem(STORAGE_KEY));
let asking = null;
let lastPrompt = Promise.resolve();

onSubmit(byId('token-form'), () => dialog.close('given'));
byId('token-cancel').onclick = () => dialog.close();

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    // A browser that blocks storage only makes us ask again after a reload.
    return null;
  }
}

/** Resolves to the token, or to null if the person declines. Prompts take turns, so none gets another's answer. */
function ask(prompt) {
  lastPrompt = lastPrompt.then(() => show(prompt));
  return lastPrompt;
}

function show({ title, help, refused, optional }) {
  setText(byId('token-title'), title);
  setText(byId('token-help'), help);
  say(byId('token-error'), refused ? 'That token was refused.' : null);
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

export const currentToken = () => apiToken;

/** Resolves when there may be a better token than the one refused. Calls that were refused together share one prompt. */
export async function replaceToken(refusedToken) {
  if (refusedToken !== apiToken) return;
  asking ??= ask({
    title: 'This sidecar needs its token',
    help: 'Enter the value of A2G_API_TOKEN. It is kept until this tab closes.',
    refused: refusedToken !== null,
  }).then((token) => {
    apiToken = token;
    withStorage((storage) => (token ? storage.setItem(STORAGE_KEY, token) : storage.removeItem(STORAGE_KEY)));
    asking = null;
  });
  await asking;
}

export const askOwnerToken = (refused) =>
  ask({
    title: 'Only the owner can resume play',
    help: 'Enter the value of A2G_OWNER_TOKEN or, if that is not set, of the file owner.token in the state directory. It is used once and not kept.',
    refused,
    optional: true,
  });
