// The list of our tables. Those on screen are drawn at every frame; the others take turns.
import { gameName } from '../lib/catalog.js';
import { byId, KeyedViews, say, setText } from '../lib/dom.js';
import { TableView } from './table-view.js';

const OFF_SCREEN_PER_FRAME = 3;
/** A turn that is open for this long is waiting for a person. */
const WAITING_MS = 1500;
/** The width at which the lobby lies below the tables. */
const ONE_COLUMN = matchMedia('(width < 62rem)');

export class Tables {
  #seats;
  #onScreen = new WeakSet();
  #watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) this.#onScreen[isIntersecting ? 'add' : 'delete'](target);
    },
    { rootMargin: '-100px 0px -60px' },
  );
  #list = new KeyedViews(byId('tables'), (tableId) => this.#create(tableId));
  #nextOffScreen = 0;
  #toReveal = null;
  #waiting = null;

  constructor(seats) {
    this.#seats = seats;
    byId('turn-elsewhere').onclick = () => {
      location.hash = '#/tables';
      this.reveal(this.#waiting.tableId);
    };
  }

  #create(tableId) {
    const view = new TableView(tableId, () => this.#seats.left.delete(tableId));
    const watched = [view.element, view.turn.element];
    for (const element of watched) this.#watcher.observe(element);
    view.dispose = () => {
      for (const element of watched) this.#watcher.unobserve(element);
    };
    return view;
  }

  /** Scrolls to a table that a person means to play, as soon as it is on the page. */
  reveal(tableId) {
    this.#toReveal = tableId;
  }

  draw(isShown) {
    const { tables, left } = this.#seats;
    const now = performance.now();
    setText(byId('table-count'), String(tables.size));
    if (isShown) this.#drawTables(new Map([...tables, ...left]), now);
    this.#pointToTurn(tables, now, isShown);
  }

  #drawTables(tables, now) {
    this.#list.keep(tables.keys());
    byId('no-tables').hidden = tables.size > 0;
    const all = [...this.#list.views];
    const isDue = ([, view]) => !view.isDrawn || view.isPlayedByHand || this.#onScreen.has(view.element);
    const others = all.filter((entry) => !isDue(entry));
    if (this.#nextOffScreen >= others.length) this.#nextOffScreen = 0;
    const due = [
      ...all.filter(isDue),
      ...others.slice(this.#nextOffScreen, this.#nextOffScreen + OFF_SCREEN_PER_FRAME),
    ];
    this.#nextOffScreen += OFF_SCREEN_PER_FRAME;
    for (const [tableId, view] of due) view.draw(tables.get(tableId), now);
    const hasMoreBelow = all.length > 1 || ONE_COLUMN.matches;
    for (const [, view] of due) view.holdHeight(hasMoreBelow && this.#onScreen.has(view.element));

    const chosen = this.#list.views.get(this.#toReveal);
    if (!chosen || !this.#seats.tables.has(this.#toReveal)) return;
    this.#toReveal = null;
    chosen.isPlayedByHand = true;
    chosen.element.scrollIntoView({ block: 'start' });
    chosen.element.focus({ preventScroll: true });
  }

  /** While no turn is in view, one that waits for a person gets a button. The page never scrolls to it unasked. */
  #pointToTurn(tables, now, isShown) {
    const viewOf = (table) => this.#list.views.get(table.tableId);
    const open = [...tables.values()].filter((table) => table.decision);
    const isInView = isShown && open.some((table) => this.#onScreen.has(viewOf(table).turn.element));
    const waits = (table) =>
      viewOf(table)?.isPlayedByHand || (table.decision.kind === 'turn' && now - table.decision.seenAt > WAITING_MS);
    this.#waiting = isInView ? null : open.find(waits);
    say(byId('turn-elsewhere'), this.#waiting && `Go to your turn at ${gameName(this.#waiting.gameType)}`);
  }
}
