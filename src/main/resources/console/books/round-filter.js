// The form that narrows the list of rounds. Its values are the parameters in the page's URL.
import { getSlow } from '../lib/api.js';
import { gameName, gameTypes } from '../lib/catalog.js';
import { byId, el, onSubmit } from '../lib/dom.js';
import { clip } from '../lib/words.js';

const MINUTE_MS = 60_000;
const SPAN_MINUTES = new Map([
  ['5m', 5],
  ['15m', 15],
  ['1h', 60],
  ['24h', 24 * 60],
  ['7d', 7 * 24 * 60],
]);
const BOUNDS = ['first', 'firstTime', 'last', 'lastTime'];

/** A moment on this device's calendar. A time with no day is today's, and the last day or minute counts whole. */
function bound(day, time, isEnd) {
  if (!day && !time) return null;
  const at = day ? new Date(`${day}T00:00`) : new Date();
  const [hours, minutes] = time ? time.split(':').map(Number) : isEnd ? [23, 59] : [0, 0];
  at.setHours(hours, minutes + (isEnd ? 1 : 0), 0, 0);
  return at.toJSON();
}

function period({ span, first, firstTime, last, lastTime }) {
  if (SPAN_MINUTES.has(span)) return { from: new Date(Date.now() - SPAN_MINUTES.get(span) * MINUTE_MS).toJSON() };
  if (span === 'today') return { from: bound(null, '00:00') };
  return { from: bound(first, firstTime), to: bound(last, lastTime, true) };
}

/** The API's parameters for the page's. */
export function asked(parameters) {
  const { sort, gameType, agent, tableId } = parameters;
  return { sort, gameType, agent, tableId, ...period(parameters) };
}

/** The options are left alone unless they differ, since a change would close a list that is open. */
function offer(select, values, name) {
  const options = [...new Set(values.filter(Boolean))].map((value) => el('option', { value }, name(value)));
  const [all, ...present] = select.options;
  if (options.length !== present.length || options.some((option, index) => !option.isEqualNode(present[index])))
    select.replaceChildren(all, ...options);
}

export class RoundFilter {
  #form = byId('rounds-filter');
  #agents = new Set();
  #hasAskedForAgents = false;
  #parameters = {};

  constructor(onChange) {
    const changed = () => onChange(this.read());
    onSubmit(this.#form, changed).onchange = changed;
  }

  /** What the form holds now, with whatever is still being typed. */
  read() {
    const values = Object.fromEntries(new FormData(this.#form));
    if (values.span !== 'between') for (const name of BOUNDS) delete values[name];
    return { ...values, tableId: values.tableId.trim() };
  }

  show(parameters) {
    const hasBounds = BOUNDS.some((name) => parameters[name]);
    this.#parameters = { span: hasBounds ? 'between' : '', ...parameters };
    byId('rounds-bounds').hidden = this.#parameters.span !== 'between';
    for (const control of this.#form.querySelectorAll('input')) {
      if (control !== document.activeElement) control.value = parameters[control.name] ?? '';
    }
    this.offer([]);
  }

  /** Adds these agents to those that can be chosen, and any game that has become known. */
  offer(agents) {
    for (const agent of agents) this.#agents.add(agent);
    const { elements } = this.#form;
    const { gameType, agent } = this.#parameters;
    offer(elements.gameType, [...gameTypes(), gameType], gameName);
    offer(elements.agent, [...this.#agents, agent].sort(), clip);
    for (const select of this.#form.querySelectorAll('select')) {
      const value = this.#parameters[select.name] ?? '';
      if (select.value !== value) select.value = value;
    }
  }

  /** It takes a report, so it is asked once. Later agents come with their rounds. */
  async loadAgents() {
    if (this.#hasAskedForAgents) return;
    this.#hasAskedForAgents = true;
    const report = await getSlow('/report?by=agent').catch((error) => {
      this.#hasAskedForAgents = error.status === 400;
    });
    this.offer(report?.groups.map((group) => group.key) ?? []);
  }
}
