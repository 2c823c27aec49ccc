// The list of our tables. Those on screen are drawn at every frame; the others take turns.
import { byId, KeyedViews, setText } from './dom.js';
import { TableView } from './table-view.js';

const OFF_SCREEN_PER_FRAME = 3;

const onScreen = new WeakSet();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) onScreen.add(target);
    else onScreen.delete(target);
  }
});

const list = new KeyedViews(byId('tables'), (tableId) => {
  const view = new TableView(tableId);
  watcher.observe(view.element);
  return Object.assign(view, { dispose: () => watcher.unobserve(view.element) });
});
let nextOffScreen = 0;

/** On a narrow screen the lobby is far below the tables. */
export function revealTable(tableId) {
  list.views.get(tableId)?.element.scrollIntoView({ block: 'nearest' });
}

export function drawTables(tables, wallet) {
  list.keep(tables.keys());
  setText(byId('table-count'), String(tables.size));
  byId('no-tables').hidden = tables.size > 0;

  const due = [];
  const offScreen = [];
  for (const entry of list.views) {
    const [, view] = entry;
    (view.table === null || onScreen.has(view.element) ? due : offScreen).push(entry);
  }
  if (nextOffScreen >= offScreen.length) nextOffScreen = 0;
  due.push(...offScreen.slice(nextOffScreen, nextOffScreen + OFF_SCREEN_PER_FRAME));
  nextOffScreen += OFF_SCREEN_PER_FRAME;

  const now = performance.now();
  for (const [tableId, view] of due) {
    const table = tables.get(tableId);
    if (view.table !== table) view.draw(table, wallet);
    view.tick(now);
  }
}
