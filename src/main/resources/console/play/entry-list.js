// The latest of some history entries, newest first, each as a sentence.
import { sentence } from '../games/sentences.js';
import { path } from '../lib/api.js';
import { el, KeyedViews } from '../lib/dom.js';
import { noteSummary } from '../lib/notes.js';
import { clip, moment } from '../lib/words.js';

export const MAX_ENTRIES = 50;

export function remember(entries, entry) {
  entries.push(entry);
  if (entries.length > MAX_ENTRIES) entries.shift();
}

function line(entry) {
  const { text, isProblem } = sentence(entry);
  const { at, tableId, roundId, note } = entry;
  const where =
    tableId != null && el(roundId ? 'a' : 'span', roundId ? { href: path`#/rounds/${roundId}` } : {}, clip(tableId));
  const element = el(
    'li',
    {},
    el(isProblem ? 'p.bad' : 'p', {}, text),
    note != null && el('p.note', {}, noteSummary(note, 200)),
    el('p.hint', {}, el('time', {}, moment(at)), ' ', where),
  );
  return { element };
}

/** `keep(entries)` takes them oldest first. */
export const entryList = (list) => new KeyedViews({ append: (element) => list.prepend(element) }, line);
