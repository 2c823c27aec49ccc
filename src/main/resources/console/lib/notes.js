// The note that an agent kept with a move. It has 8 KiB at most, so it is shown whole.
import { drawFields } from './fields.js';
import { isNumber, isObject } from './json.js';
import { amount, clip, phrase } from './words.js';

const isUsage = (usage) =>
  isObject(usage) &&
  isNumber(usage.input) &&
  isNumber(usage.output) &&
  Object.keys(usage).every((name) => ['input', 'output', 'cached', 'cache_write'].includes(name));

/** As the Python client's language models write theirs. */
const isModels = (note) => isObject(note) && typeof note.model === 'string' && isUsage(note.usage);

function tokensText(usages) {
  const sum = (name) => usages.reduce((total, usage) => total + Number(usage[name] ?? 0), 0);
  const cache = [
    sum('cached') > 0 && `${amount(sum('cached'))} read from the cache`,
    sum('cache_write') > 0 && `${amount(sum('cache_write'))} written to the cache`,
  ].filter(Boolean);
  return `${amount(sum('input'))} in${cache.length > 0 ? ` (${cache.join(', ')})` : ''}, ${amount(sum('output'))} out`;
}

/** A row for `facts` with the tokens of these notes together, or false if no model wrote one. */
export function tokensRow(notes) {
  const usages = notes.filter(isModels).map((note) => note.usage);
  return usages.length > 0 && ['Tokens', tokensText(usages)];
}

/** Rows for `facts`. */
export function noteRows(note) {
  const whole = (value) => drawFields(value, { isWhole: true });
  if (!isModels(note)) return [note != null && ['Note', whole(note)]];
  const { model, usage: _usage, reasoning, ...rest } = note;
  return [
    ['Model', model],
    tokensRow([note]),
    ['Reasoning', whole(reasoning || null)],
    Object.keys(rest).length > 0 && ['Call', whole(rest)],
  ];
}

/** The note's beginning, for a list. */
export const noteSummary = (note, most) => clip(phrase(isModels(note) ? note.reasoning || note.model : note), most);
