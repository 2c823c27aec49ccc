// What stops play or holds it back, in words. Several things can at once, and none may hide another.
import { limitName, limitNames } from '../lib/refusals.js';
import { amount, label, moment } from '../lib/words.js';

const BY_FILE = 'the control file is changed';
const LISTS = new Map([
  ['allowedGames', 'The list of allowed games'],
  ['deniedActions', 'The list of denied actions'],
]);

/** The subject of a sentence: "The limit on the total loss, 50,". */
export function limitText(name, limits) {
  const value = limits[name]?.limit;
  return (
    LISTS.get(name) ?? `The limit on the ${limitName(name).toLowerCase()}${value == null ? '' : `, ${amount(value)},`}`
  );
}

function lossStop(stop, { stoppedUntil, paused, limits }) {
  const use = limits[stop];
  if (!use) return `Play is stopped by ${label(stop).toLowerCase()}.`;
  const name = limitName(stop).toLowerCase();
  if (use.used === null) return `Play is stopped until the server's transactions can be read: the ${name} is unknown.`;
  const reached = `the ${name}, ${amount(use.used)}, has reached its limit of ${amount(use.limit)}.`;
  if (paused) return `Resuming will not start play: ${reached}`;
  return `Play is stopped until ${stoppedUntil ? moment(stoppedUntil) : 'the limit is raised'}: ${reached}`;
}

export const pauseText = ({ paused, controlFile }) =>
  paused &&
  `Play is paused until ${controlFile?.paused ? BY_FILE : 'someone resumes it'}. Joins and bets are refused, but seats are kept, and their blinds still cost money. Leave a table to stop that.`;

export const drainText = ({ stops, controlFile }) =>
  stops.includes('drain') &&
  `Play is stopped until ${controlFile?.drain ? BY_FILE : 'the drain is lifted'}. Rounds in play are finished, and then each table is left.`;

/** The stops that no button lifts. */
export const stopText = (status) =>
  status.stops
    .filter((stop) => stop !== 'pause' && stop !== 'drain')
    .map((stop) =>
      stop === 'storage' ? 'Play is stopped until the sidecar can write to its disk again.' : lossStop(stop, status),
    )
    .join(' ');

/** The name of the limit that refuses play just now, unless that limit has been removed since. */
export function refusingLimit({ limitedBy, limits }) {
  const name = limitedBy?.limit;
  return limitNames().includes(name) && !limits[name] ? undefined : name;
}

export function limitedText(status) {
  const name = refusingLimit(status);
  if (!name || status.stops.includes(name)) return null;
  const { since, remaining } = status.limitedBy;
  const left = remaining === null ? '' : ` At the last try it left room for ${amount(remaining)}.`;
  return `${limitText(name, status.limits)} has refused every bet and join since ${moment(since)}.${left}`;
}

/** Whether an agent can play just now, as `{text, tone}`. */
export function playState(status, outage) {
  const { state, stops, warnings } = status;
  if (outage) return { text: 'Unknown while offline', tone: 'bad' };
  if (stops.length > 0) return { text: stops.join() === 'pause' ? 'Paused' : 'Stopped', tone: 'warn' };
  if (state !== 'READY') return { text: 'Not until connected', tone: 'warn' };
  if (warnings.some((text) => text.startsWith('No loss limit'))) return { text: 'No loss limit', tone: 'warn' };
  return refusingLimit(status) ? { text: 'Limited', tone: 'warn' } : { text: 'Allowed', tone: 'good' };
}
