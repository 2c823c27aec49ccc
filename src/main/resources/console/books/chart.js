// The running net as lines. It goes by rounds, not by time, so that an idle night takes no room.
import { el } from '../lib/dom.js';
import { amount, counted, moment, signed } from '../lib/words.js';

const SIZE = 1000;
const TICKS = 4;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Round numbers at equal steps, highest first, that take in 0 and every value. */
export function ticks(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = (high - low || 1) / TICKS;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((times) => times * unit).find((each) => each >= rough);
  const top = Math.ceil((high - low ? high : 1) / step);
  return Array.from({ length: top - Math.floor(low / step) + 1 }, (_, index) =>
    Number(((top - index) * step).toPrecision(12)),
  );
}

/** The first line is the total. A line is `{name, sums, colour}`. */
export function drawChart(lines) {
  const { curve, rounds, net } = lines[0].sums;
  const levels = ticks(lines.flatMap(({ sums }) => sums.curve.map((point) => Number(point.net))));
  const x = (round) => ((round / Math.max(rounds, 1)) * SIZE).toFixed(1);
  const y = (value) => (((levels[0] - value) / (levels[0] - levels.at(-1))) * SIZE).toFixed(1);
  const rule = (level) => svg('path', { class: level === 0 ? 'zero' : 'rule', d: `M0 ${y(level)}H${SIZE}` });
  const line = ({ name, sums, colour }) => {
    const start = Math.max(0, 2 * sums.curve[0].rounds - (sums.curve[1]?.rounds ?? sums.curve[0].rounds + 1));
    const points = sums.curve.map((point) => `L${x(point.rounds)} ${y(point.net)}`);
    return svg(
      'path',
      { class: `line ${colour}`, d: `M${x(start)} ${y(0)}${points.join('')}` },
      svg('title', {}, name),
    );
  };
  const plot = svg(
    'svg',
    {
      viewBox: `0 0 ${SIZE} ${SIZE}`,
      preserveAspectRatio: 'none',
      role: 'img',
      'aria-label': `The running net, which ends at ${signed(net)}`,
    },
    ...levels.map(rule),
    ...lines.map(line),
  );
  const span = (text) => el('span', {}, text);
  return el(
    'div.chart',
    {},
    el('div.levels.hint', { ariaHidden: 'true' }, ...levels.map((level) => span(amount(level)))),
    plot,
    el('p.axis.hint', {}, span(moment(curve[0].at)), span(counted(rounds, 'round')), span(moment(curve.at(-1).at))),
  );
}
