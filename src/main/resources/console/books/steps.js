// A round's steps as a person goes through them: each with its sentence, the scene after it, and its details.
import { advance, NO_SCENE } from '../games/scene.js';
import { outcomeText, sentence } from '../games/sentences.js';
import { el, facts } from '../lib/dom.js';
import { drawFields } from '../lib/fields.js';
import { isScalar, objectsIn } from '../lib/json.js';
import { amount, clip, clock, duration, offerTerms, offerText } from '../lib/words.js';

const MAX_NOTE = 8192;

/** An entry with no sentence of its own, such as the echo of our move, shows in the step before it. */
export function stepsOf(round) {
  const steps = [];
  const decisions = new Map();
  let scene = NO_SCENE;
  for (const entry of round.steps ?? []) {
    scene = advance(scene, entry);
    if (entry.type === 'decision') decisions.set(entry.decisionId, entry);
    const told = entry.type === 'result' ? { text: `Round over. ${outcomeText(round)}` } : sentence(entry);
    if (told) steps.push({ ...told, entry, scene, decision: decisions.get(entry.decisionId) });
    else if (steps.length > 0) steps.at(-1).scene = scene;
  }
  return steps;
}

export function drawDetails({ entry, decision }) {
  const { type, at, note, price, seed, seedHash } = entry;
  const offer = (each) => el('span.badge', {}, clip(offerText(each) + offerTerms(each)));
  const took = decision && type !== 'decision' && Date.parse(at) - Date.parse(decision.at);
  return facts('dl.facts.details', [
    ['Time', clock(at)],
    decision && ['Offered', el('span.items', {}, ...objectsIn(decision.availableActions).map(offer))],
    typeof took === 'number' && ['Took', `${duration(took)} of ${Math.round(decision.timeoutSeconds)} s`],
    price > 0 && ['Price', amount(price)],
    note != null && ['Note', isScalar(note) ? clip(note, MAX_NOTE) : drawFields(note)],
    seedHash != null && ['Promised hash', el('code', {}, clip(seedHash))],
    seed != null && ['Revealed seed', el('code', {}, clip(seed))],
  ]);
}
