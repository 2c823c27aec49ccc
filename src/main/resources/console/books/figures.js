// A report's sums in words, with how far luck could explain them.
import { netOf } from '../games/parts.js';
import { query } from '../lib/api.js';
import { el, grid, hint } from '../lib/dom.js';
import { amount, counted, rounded, signed, toneOf } from '../lib/words.js';

const Z_95 = 1.96;
/** Below this, the sample's own error is too rough to judge by. */
const ROUNDS_TO_JUDGE = 30;

const margin = ({ standardError }, times = 1) =>
  standardError === null ? '' : ` ± ${amount(rounded(Z_95 * standardError * times))}`;
const perRound = (sums) => (sums.netPerRound === null ? '–' : signed(rounded(sums.netPerRound)) + margin(sums));

function verdict({ rounds, netPerRound, standardError }) {
  if (rounds < ROUNDS_TO_JUDGE) return 'Too few rounds to tell skill from luck.';
  if (Math.abs(netPerRound) <= Z_95 * standardError) return 'Luck alone could explain this.';
  return netPerRound > 0 ? 'Winning by more than luck explains.' : 'Losing by more than luck explains.';
}

export function drawNet(sums) {
  if (!sums) return hint('Reading the books…');
  const { net, rounds, estimatedRounds } = sums;
  const estimates = estimatedRounds > 0 ? ` ${amount(estimatedRounds)} by estimate.` : '';
  const error = el('span.hint', { title: 'The margin of error, at 95%' }, margin(sums, rounds));
  return el(
    'div',
    {},
    el('p', {}, el(`strong.figure.${toneOf(net)}`, {}, signed(net)), error),
    el(
      'p.hint',
      {},
      rounds === 0 ? 'No rounds yet.' : `${counted(rounds, 'round')}, ${perRound(sums)} a round.${estimates}`,
    ),
    rounds > 0 && el('p.hint', {}, verdict(sums)),
  );
}

/** The chart's key, with each line's sums. A line is `{name, sums, filter, colour}`. */
export function drawGroups(heading, lines) {
  const row = ({ name, sums, filter, colour }) => [
    el(
      'span.key',
      {},
      el(`span.swatch.${colour}`),
      filter ? el('a', { href: `#/rounds${query(filter)}` }, name) : name,
    ),
    netOf(sums.net),
    amount(sums.rounds),
    perRound(sums),
    amount(sums.rake),
    amount(sums.maxDrawdown),
  ];
  return grid('Net by line', [heading, 'Net', 'Rounds', 'Net a round', 'Rake', 'Largest fall'], lines.map(row));
}
