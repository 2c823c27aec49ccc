// A round's steps as a person goes through them: each with its sentence, the scene after it, and its details.
import { advance, NO_SCENE } from '../games/scene.js';
import { outcomeText, sentence } from '../games/sentences.js';
import { el, facts } from '../lib/dom.js';
import { objectsIn } from '../lib/json.js';
import { noteRows } from '../lib/notes.js';
import { setEarlierWallet } from '../lib/players.js';
import { amount, clip, clock, duration, offerTerms, offerText } from '../lib/words.js';

export const notesIn = ({ steps }) => (steps ?? []).map((entry) => entry.note);

/** An entry with no sentence of its own, such as the echo of our move, shows in the step before it. */
export function stepsOf(round) {
  setEarlierWallet(round.walletAddress);
  const steps = [];
  const decisions = new Map();
  let scene = NO_SCENE;
  for (const entry of round.steps ?? []) {
    scene = advance(scene, entry);
    if (entry.type === 'decision') decisions.set(entry.decisionId, entry);
    // The scene's copy of an action also has the cost that its offer named.
    const full = entry.type === 'action' ? scene.actions.at(-1) : entry;
    const told = entry.type === 'result' ? { text: `Round over. ${outcomeText(round)}` } : sentence(full);
    if (told) steps.push({ ...told, entry, scene, decision: decisions.get(entry.decisionId) });
    else if (steps.length > 0) steps.at(-1).scene = scene;
  }
  return steps;
}

export function drawDetails({ entry, decision }) {
  const { type, at, note, price, seed, seedHash } = entry;
  const offer = (each) => el('span.badge', {}, clip(offerText(each) + offerTerms(each)));
  // The arena has no clock, and its decisions no time limit.
  const isTimed = decision?.timeoutSeconds !== undefined;
  const took = isTimed && type !== 'decision' && Date.parse(at) - Date.parse(decision.at);
  return facts('dl.facts.details', [
    ['Time', clock(at)],
    decision && ['Offered', el('span.items', {}, ...objectsIn(decision.availableActions).map(offer))],
    typeof took === 'number' && ['Took', `${duration(took)} of ${Math.round(decision.timeoutSeconds)} s`],
    price > 0 && ['Price', amount(price)],
    ...noteRows(note),
    seedHash != null && ['Promised hash', el('code', {}, clip(seedHash))],
    seed != null && ['Revealed seed', el('code', {}, clip(seed))],
  ]);
}
