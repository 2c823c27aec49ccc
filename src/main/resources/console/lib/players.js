// Tells us from the other players.
import { clip } from './words.js';

let wallet;
let earlierWallet;

export function setWallet(address) {
  wallet = address;
}

/** Practice mode has a new wallet at each start, and a replay may be of an earlier one. */
export function setEarlierWallet(address) {
  earlierWallet = address;
}

export const isAddress = (value) => typeof value === 'string' && /^0x[\da-f]{40}$/i.test(value);
export const sameAddress = (one, other) =>
  isAddress(one) && isAddress(other) && one.toLowerCase() === other.toLowerCase();
export const shortAddress = (address) => `${address.slice(0, 6)}…${address.slice(-4)}`;
export const isUs = (id) => sameAddress(id, wallet) || sameAddress(id, earlierWallet);
export const samePlayer = (one, other) => one != null && (one === other || sameAddress(one, other));

export function playerName(id) {
  if (isUs(id)) return 'You';
  return isAddress(id) ? shortAddress(id) : clip(id ?? 'A player');
}
