// The chart of the running net, by game or by agent, with a row for each of them.
import { gameName } from '../lib/catalog.js';
import { byId, el, fill, say } from '../lib/dom.js';
import { keptOnDevice } from '../lib/storage.js';
import { amount, clip } from '../lib/words.js';
import { drawChart } from './chart.js';
import { drawGroups, drawLead } from './figures.js';

/** As many as there are colours. */
const MAX_LINES = 7;
/** More rows than this wait for a click. */
const FIRST_ROWS = 50;

const SPLITS = {
  game: { heading: 'Game', filter: 'gameType', name: gameName, unnamed: 'No known game' },
  agent: { heading: 'Agent', filter: 'agent', name: clip, unnamed: 'No agent named' },
};
const colourOwners = { game: keptOnDevice('a2g-game-colours'), agent: keptOnDevice('a2g-agent-colours') };

/** The key that has each colour. A key keeps its colour until a new line finds no other that is free. */
function assignColours(by, keys) {
  const owners = JSON.parse(colourOwners[by].get()) ?? [];
  for (const key of keys.filter((each) => !owners.includes(each))) {
    owners[owners.length < MAX_LINES ? owners.length : owners.findIndex((owner) => !keys.includes(owner))] = key;
  }
  colourOwners[by].set(JSON.stringify(owners));
  return owners;
}

/** Those with a line come first. */
function rowsOf(report) {
  const { by, from } = report.parameters;
  const { filter, name, unnamed } = SPLITS[by];
  const busiest = report.groups.toSorted((one, other) => other.rounds - one.rounds).slice(0, MAX_LINES);
  const keys = busiest.map((sums) => sums.key);
  const owners = assignColours(by, keys);
  const rows = report.groups.map((sums) => ({
    name: sums.key === null ? unnamed : name(sums.key),
    sums,
    filter: sums.key !== null && { [filter]: sums.key, span: from && 'today' },
    colour: keys.includes(sums.key) && `series-${owners.indexOf(sums.key)}`,
  }));
  const ordered = rows.toSorted((one, other) => Boolean(other.colour) - Boolean(one.colour));
  return rows.length === 1 ? rows : [{ name: 'All', sums: report, colour: 'total' }, ...ordered];
}

export class RunningNet {
  #drawn;
  #mostRows = FIRST_ROWS;

  constructor() {
    byId('all-groups').onclick = () => {
      this.#mostRows = Infinity;
      this.#drawReport(this.#drawn);
    };
  }

  /** `report` is null until it is read. `none` is what to say if it has no round. */
  draw(report, none) {
    if (report === this.#drawn) return;
    this.#drawn = report;
    const isEmpty = !report || report.curve.length === 0;
    byId('chart-key').hidden = isEmpty;
    if (!isEmpty) return this.#drawReport(report);
    const advice = el('p', {}, `${none} `, el('a', { href: '#/tables' }, 'Take a seat'), ', or start an agent.');
    fill(byId('chart'), el('div.empty', {}, report ? advice : 'Reading the books…'));
  }

  #drawReport(report) {
    const { groups, parameters } = report;
    const rows = rowsOf(report);
    const named = groups.filter(({ key }) => key !== null);
    fill(byId('chart'), drawChart(rows.filter((row) => row.colour)));
    fill(
      byId('groups'),
      el(
        'div',
        {},
        parameters.by === 'agent' && named.length > 1 && drawLead(groups),
        drawGroups(SPLITS[parameters.by].heading, rows.slice(0, this.#mostRows + 1)),
        groups.length > MAX_LINES &&
          el('p.hint', {}, `The ${MAX_LINES} with the most rounds have a line in the chart.`),
      ),
    );
    say(byId('all-groups'), groups.length > this.#mostRows ? `Show all ${amount(groups.length)}` : null);
  }
}
