// Finds where two rounds of one deal stop being the same.
import { stringify } from '../lib/json.js';

/** The indexes of the steps that end a turn or place a bet. */
const movesIn = (steps) =>
  steps.flatMap(({ entry }, index) =>
    entry.type === 'action' || (entry.type === 'decision_closed' && !entry.action) ? [index] : [],
  );

/** Two agents may write one move's fields in another order. */
const moveOf = ({ entry }) =>
  stringify(Object.entries(entry.action ?? {}).sort(([one], [other]) => (one < other ? -1 : 1)));

/**
 * Takes the two lists of steps. Gives `at`, the index in each of the first move that differs; `number`, which of the
 * agent's moves that is; and `sawTheSame`, whether both had the same table before them then. Null if no move differs.
 */
export function parting(rounds) {
  const moves = rounds.map(movesIn);
  for (let count = 0; count < Math.max(...moves.map((each) => each.length)); count++) {
    // One that has no further move is shown at its end.
    const at = rounds.map((steps, side) => moves[side][count] ?? steps.length - 1);
    const [one, other] = rounds.map((steps, side) => steps[at[side]]);
    if (moveOf(one) === moveOf(other)) continue;
    const [seen, seenByOther] = [one, other].map((step) => stringify(step.decision?.gameState ?? null));
    return { at, number: count + 1, sawTheSame: !one.decision || !other.decision || seen === seenByOther };
  }
  return null;
}
