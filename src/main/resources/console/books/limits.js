// Each limit, and how much of it is used.
import { gameName } from '../lib/catalog.js';
import { el, facts, hint } from '../lib/dom.js';
import { limitName, limitNames } from '../lib/refusals.js';
import { amount, clip, label } from '../lib/words.js';

const NEAR = 0.8;

function row(name, use) {
  if (!use) return [name, hint('no limit')];
  const { limit, used, source } = use;
  const text = `${used === null ? 'unknown' : amount(used > 0 ? used : '0')} of ${amount(limit)}`;
  const ratio = limit > 0 ? Number(used) / Number(limit) : 1;
  const tone = ratio >= 1 ? '.bad' : ratio >= NEAR ? '.warn' : '';
  const bar = used !== null && el(`progress${tone}`, { value: ratio, ariaLabel: `${name}, part used` });
  return [name, text, bar, source !== 'owner' && hint(`set by the ${source === 'file' ? 'control file' : source}`)];
}

export function drawLimits(limits) {
  const { allowedGames, deniedActions } = limits;
  const names = (list, name) => (list.length > 0 ? clip(list.map(name).join(', ')) : hint('none'));
  return facts('dl.facts', [
    ...limitNames().map((limit) => row(limitName(limit), limits[limit])),
    ['Allowed games', allowedGames ? names(allowedGames, gameName) : hint('all')],
    ['Denied actions', names(deniedActions, label)],
  ]);
}
