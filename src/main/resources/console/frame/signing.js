// A person's sign-in: shows the challenge, and sends a signature from a browser wallet (EIP-1193) or the clipboard.
import { get, post } from '../lib/api.js';
import { attempt, byId, onSubmit, say, setText } from '../lib/dom.js';
import { sameAddress } from '../lib/players.js';
import { clock } from '../lib/words.js';

const EXPIRED = 'The message that you signed has expired. Sign the new one that is shown, and send that signature.';

const panel = byId('signing');
const refusal = byId('signing-error');
const pasted = byId('signing-signature');
let challenge = null;

const hex = (text) =>
  `0x${Array.from(new TextEncoder().encode(text), (byte) => byte.toString(16).padStart(2, '0')).join('')}`;

async function signInWallet({ message, address }) {
  const wallet = window.ethereum;
  if (!wallet) throw new Error('This browser has no wallet. Sign the message elsewhere and paste the signature.');
  const ask = (method, params) =>
    wallet.request({ method, params }).catch((error) => {
      throw new Error(`The wallet did not sign: ${error?.message ?? error}`);
    });
  const accounts = await ask('eth_requestAccounts', []);
  if (!accounts.some((account) => sameAddress(account, address))) {
    throw new Error(`Switch your wallet to the account ${address}, then try again.`);
  }
  return ask('personal_sign', [hex(message), address]);
}

async function send(signature) {
  await post('/auth/signature', { signature }).catch((error) => {
    if (error.expired || error.code === 'NO_CHALLENGE') throw new Error(EXPIRED);
    if (error.code !== 'INVALID_SIGNATURE') throw error;
    throw new Error('That is not this account’s signature of this message. Sign the exact text shown, and try again.');
  });
  pasted.value = '';
}

byId('signing-wallet').onclick = ({ target }) =>
  attempt(target, refusal, async () => send(await signInWallet(challenge)));
onSubmit(byId('signing-form'), () => attempt(byId('signing-form'), refusal, () => send(pasted.value.trim())));

/** Called again and again while a signature is awaited, since an expired challenge is replaced. */
export async function refreshChallenge({ state }) {
  if (state === 'AWAITING_SIGNATURE') challenge = await get('/auth/challenge').catch(() => null);
}

export function drawSigning(status) {
  if (status.state !== 'AWAITING_SIGNATURE') challenge = null;
  panel.hidden = !challenge;
  if (!challenge) return say(refusal, null);
  setText(byId('signing-address'), challenge.address);
  setText(byId('signing-message'), challenge.message);
  setText(byId('signing-expiry'), clock(challenge.expiresAt));
  // As hex, so that the server's text cannot become part of a shell command.
  setText(byId('signing-command'), `cast wallet sign --interactive ${hex(challenge.message)}`);
}
