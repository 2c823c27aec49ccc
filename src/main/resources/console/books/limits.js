// Each limit, and how much of it is used. Only a limit that refuses play is red.
import { refusingLimit } from '../frame/stops.js';
import { gameName } from '../lib/catalog.js';
import { el, facts, hint } from '../lib/dom.js';
import { limitName, limitNames } from '../lib/refusals.js';
import { amount, clip, label } from '../lib/words.js';

const NEAR = 0.8;
/** These bound one bet or one buy-in, so nothing uses them up. */
const CEILINGS = new Set(['maxStakePerRound', 'maxBuyIn']);
const LOSSES = new Map([
  ['dailyLoss', 'daily'],
  ['totalLoss', 'total'],
]);

const remark = (text) => el('p.hint', {}, text);

function lossRemarks(name, { atTables, atLeftTables, lossOutsideBooks }) {
  const outside = lossOutsideBooks[LOSSES.get(name)];
  return [
    atTables === null && remark('and an unknown number of chips at tables'),
    atTables > 0 && remark(`and ${amount(atTables)} in chips at tables`),
    atLeftTables > 0 && remark(`and ${amount(atLeftTables)} at tables just left`),
    outside > 0 && remark(`${amount(outside)} of the loss is not in the books`),
  ];
}

/** The chips at tables can still be lost, so they are a paler part of a loss's bar. */
function bar(name, { limit, used }, status, isRefusing) {
  const part = (value) => (limit > 0 ? Math.max(0, value / limit) : 1);
  const tone = isRefusing ? '.bad' : name !== 'maxTables' && part(used) >= NEAR ? '.warn' : '';
  const withChips = Number(used) + Number(status.atTables) + Number(status.atLeftTables);
  return el(
    'div.bar',
    {},
    el(`progress${tone}`, { value: part(used), ariaLabel: `${limitName(name)}, part used` }),
    LOSSES.has(name) && el(`progress.chips${tone}`, { value: part(withChips), ariaHidden: 'true' }),
  );
}

function row(name, status) {
  const use = status.limits[name];
  if (!use) return [limitName(name), hint('no limit')];
  const { limit, used, source } = use;
  const isRefusing = status.stops.includes(name) || refusingLimit(status) === name;
  const share = CEILINGS.has(name) ? 'at most' : `${used === null ? 'unknown' : amount(used > 0 ? used : '0')} of`;
  return [
    limitName(name),
    el(isRefusing ? 'strong.bad' : 'span', {}, `${share} ${amount(limit)}`),
    !CEILINGS.has(name) && used !== null && bar(name, use, status, isRefusing),
    ...(LOSSES.has(name) ? lossRemarks(name, status) : []),
    isRefusing && el('p.hint.bad', {}, 'refusing play'),
    source !== 'owner' && remark(`set by the ${source === 'file' ? 'control file' : source}`),
  ];
}

export function drawLimits(status) {
  const { allowedGames, deniedActions } = status.limits;
  const names = (list, name) => (list.length > 0 ? clip(list.map(name).join(', ')) : hint('none'));
  return facts('dl.facts', [
    ...limitNames().map((name) => row(name, status)),
    ['Allowed games', allowedGames ? names(allowedGames, gameName) : hint('all')],
    ['Denied actions', names(deniedActions, label)],
  ]);
}
