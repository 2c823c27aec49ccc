// A report's sums in words. A sum is exact; only the net a round, as a guide to the next round, has a margin.
import { netOf } from '../games/parts.js';
import { query } from '../lib/api.js';
import { el, grid, hint } from '../lib/dom.js';
import { amount, clip, counted, rounded, signed, toneOf } from '../lib/words.js';
import { lead, margin } from './luck.js';

function perRound(sums) {
  if (sums.netPerRound === null) return '–';
  const error = margin(sums);
  return signed(rounded(sums.netPerRound)) + (error === null ? '' : ` ± ${amount(rounded(error))}`);
}

function verdict(sums) {
  if (margin(sums) === null) return 'Too few rounds to tell skill from luck.';
  if (Math.abs(sums.netPerRound) <= margin(sums)) return 'Luck alone could explain this.';
  return sums.netPerRound > 0 ? 'Winning by more than luck explains.' : 'Losing by more than luck explains.';
}

/** `none` is what to say if there is no round. */
export function drawNet(sums, none) {
  if (!sums) return hint('Reading the books…');
  const { net, rounds, estimatedRounds, unmatchedNet } = sums;
  const remarks = [
    rounds === 0 ? none : `${counted(rounds, 'round')}.`,
    rounds > 0 && `${perRound(sums)} a round${margin(sums) === null ? '' : ' (95% margin)'}.`,
    rounds > 0 && verdict(sums),
    estimatedRounds > 0 && `This includes an estimate for ${counted(estimatedRounds, 'round')}.`,
    Number(unmatchedNet) !== 0 && `${signed(unmatchedNet)} is from transactions that fit no round.`,
  ];
  return el(
    'div',
    {},
    el('p', {}, el(`strong.figure.${toneOf(net)}`, {}, signed(net))),
    ...remarks.filter(Boolean).map((text) => el('p.hint', {}, text)),
  );
}

export function drawLead(agents) {
  const found = lead(agents);
  if (!found) return el('p.lead', {}, 'Too few rounds to say which agent is better.');
  const name = ({ key }) => el('bdi', {}, clip(key));
  const claim = found.isClear
    ? [' leads by more than luck explains.']
    : [' has the best net a round, but luck alone could explain its lead over ', name(found.rival), '.'];
  const scope = ' This compares the agents that have a margin, whatever their games and stakes.';
  return el('p.lead', {}, el('strong', {}, name(found.best)), ...claim, hint(scope));
}

/** The chart's key, with each group's sums. A row is `{name, sums, filter, colour}`, with no colour if it has no line. */
export function drawGroups(heading, rows) {
  const cells = ({ name, sums, filter, colour }) => [
    el(
      'span.key',
      {},
      el(colour ? `span.swatch.${colour}` : 'span.swatch'),
      filter ? el('a', { href: `#/rounds${query(filter)}` }, name) : name,
    ),
    netOf(sums.net),
    perRound(sums),
    amount(sums.rounds),
    amount(sums.rake),
    amount(sums.maxDrawdown),
  ];
  return grid('Net by line', [heading, 'Net', 'Net a round', 'Rounds', 'Rake', 'Largest fall'], rows.map(cells));
}
