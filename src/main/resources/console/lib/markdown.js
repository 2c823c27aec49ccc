// Draws the markdown that rules use: headings, lists, tables, code and emphasis. HTML, links and images stay plain text.
import { el, grid } from './dom.js';

const MAX_LINES = 2000;
const FENCE = /^\s*(`{3,}|~{3,})/;
const HEADING = /^#{1,6}\s+/;
const ITEM = /^\s*(?:[-*+]|(\d+)[.)])\s+/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

function inline(text) {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*|\*[^*\s][^*]*\*)/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith('`')) return el('code', {}, part.slice(1, -1));
    return part.startsWith('**') ? el('strong', {}, ...inline(part.slice(2, -2))) : el('em', {}, part.slice(1, -1));
  });
}

function takeWhile(lines, belongs) {
  const end = lines.findIndex((line) => !belongs(line));
  return lines.splice(0, end < 0 ? lines.length : end);
}

const continuesText = (line) => line.trim() !== '' && ![FENCE, HEADING, ITEM].some((start) => start.test(line));
const textFrom = (first, lines) => inline([first, ...takeWhile(lines, continuesText)].join(' '));

function code(lines) {
  const [, fence] = FENCE.exec(lines.shift());
  const body = takeWhile(lines, (line) => !line.trim().startsWith(fence));
  lines.shift();
  return el('pre', {}, body.join('\n'));
}

function list(lines) {
  const [, start] = ITEM.exec(lines[0]);
  const element = start ? el('ol', { start }) : el('ul');
  while (ITEM.test(lines[0] ?? '')) element.append(el('li', {}, ...textFrom(lines.shift().replace(ITEM, ''), lines)));
  return element;
}

function table(lines) {
  const cells = (line) =>
    line
      .trim()
      .replace(/^\||\|$/g, '')
      .split(/(?<!\\)\|/)
      .map((cell) => el('span', {}, ...inline(cell.trim().replaceAll('\\|', '|'))));
  const [head, , ...body] = takeWhile(lines, (line) => line.includes('|'));
  return grid('Table', cells(head), body.map(cells));
}

/** Takes the next block off the front of `lines`. */
function block(lines) {
  if (FENCE.test(lines[0])) return code(lines);
  if (HEADING.test(lines[0])) return el('h4', {}, ...inline(lines.shift().replace(HEADING, '')));
  if (ITEM.test(lines[0])) return list(lines);
  if (lines[0].includes('|') && TABLE_RULE.test(lines[1] ?? '')) return table(lines);
  return el('p', {}, ...textFrom(lines.shift(), lines));
}

export function drawMarkdown(text) {
  const all = text.split(/\r\n?|\n/);
  const lines = all.slice(0, MAX_LINES);
  const drawn = el('div');
  while (lines.length > 0) {
    if (lines[0].trim() === '') lines.shift();
    else drawn.append(block(lines));
  }
  if (all.length > MAX_LINES) drawn.append(el('p.hint', {}, `${all.length - MAX_LINES} more lines are not shown.`));
  return drawn;
}
