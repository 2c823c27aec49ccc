// What is known of the tables that we sit at. History entries keep it current; a snapshot mends what they missed.
import { advance, NO_SCENE, showsTable } from '../games/scene.js';
import { isInPlay, tookPart } from '../games/views.js';
import { stringify } from '../lib/json.js';

/** These belong to the round that is being played. Any other entry may come late, about the last one. */
const OF_THE_NEXT_ROUND = new Set(['decision', 'table_update', 'player_action', 'result']);
const MAX_LEFT_TABLES = 20;

/** Counted from timeoutSeconds, not from the deadline, since this device's clock may be wrong. */
function opened(decision, known) {
  const now = performance.now();
  const endsAt = now + decision.timeoutSeconds * 1000;
  if (known?.decisionId !== decision.decisionId) return { ...decision, seenAt: now, endsAt };
  return endsAt < known.endsAt - 1000 ? { ...known, endsAt } : known;
}

function advanced(table, entry) {
  const isNext = OF_THE_NEXT_ROUND.has(entry.type) && entry.roundId !== table.roundId;
  const isAboutLast = !isNext && entry.roundId !== table.roundId && entry.roundId === table.last?.roundId;
  if (isAboutLast) return { ...table, last: { ...table.last, scene: advance(table.last.scene, entry) } };
  const roundId = isNext ? entry.roundId : table.roundId;
  const scene = advance(isNext ? NO_SCENE : table.scene, entry);
  // Until the next round has a state of its own, the table is shown as the last one left it.
  const shown = showsTable(scene) ? scene : table.shown.result ? table.shown : advance(table.shown, entry);
  const last = scene.result && tookPart(table.gameType, scene) ? { roundId, scene } : table.last;
  return { ...table, roundId, scene, shown, last };
}

export class Seats {
  /** tableId → `{tableId, gameType, agent, roundId, scene, shown, last, decision}`, replaced whole at each change. */
  tables = new Map();
  /** The same, with a `departure`, for the tables that were left while the page was open and are not dismissed yet. */
  left = new Map();
  /** Counts the seats that were taken or given up. */
  changes = 0;
  #hasSnapshot = false;

  #sit({ tableId, gameType, agent }) {
    const { last } = this.left.get(tableId) ?? this.tables.get(tableId) ?? {};
    this.changes++;
    this.left.delete(tableId);
    return { tableId, gameType, agent, scene: NO_SCENE, shown: NO_SCENE, last, decision: null };
  }

  #leave(table, { reason, limit, roundId, staked, net }) {
    this.changes++;
    this.tables.delete(table.tableId);
    if (!this.#hasSnapshot) return;
    const hadStake = staked > 0 || (roundId === table.roundId && isInPlay(table.gameType, table.scene));
    const departure = { reason, limit, round: hadStake ? { roundId, net, state: 'abandoned' } : null };
    this.left.set(table.tableId, { ...table, decision: null, departure });
    if (this.left.size > MAX_LEFT_TABLES) this.left.delete(this.left.keys().next().value);
  }

  apply(entry) {
    const { tableId, type } = entry;
    const known = this.tables.get(tableId) ?? this.left.get(tableId);
    if (type === 'table_joined') this.tables.set(tableId, this.#sit(entry));
    else if (type === 'table_left' && known) this.#leave(known, entry);
    // A snapshot may show that the seat is gone before its last entries are read.
    else if (known?.departure) this.left.set(tableId, advanced(known, entry));
    else if (known || OF_THE_NEXT_ROUND.has(type)) {
      const table = advanced(known ?? this.#sit(entry), entry);
      if (type === 'decision') table.decision = opened(entry, table.decision);
      if (type === 'decision_closed' && entry.decisionId === table.decision?.decisionId) table.decision = null;
      if (type === 'result' || type === 'table_rejoined') table.agent = entry.agent;
      this.tables.set(tableId, table);
    }
  }

  /**
   * Takes the tables and the open decisions, as the API lists them. `lacksEntries` says that some of the history was
   * not read, and `mayLag` tells a table of which nothing was heard after that.
   */
  correct(tables, decisions, { lacksEntries = false, mayLag = () => false } = {}) {
    const openAt = new Map(decisions.map((decision) => [decision.tableId, decision]));
    const held = new Set(tables.map((table) => table.tableId));
    for (const table of this.tables.values()) {
      if (!held.has(table.tableId)) this.#leave(table, {});
    }
    this.#hasSnapshot = true;
    for (const { tableId, gameType, gameState } of tables) {
      let table = this.tables.get(tableId) ?? this.#sit({ tableId, gameType });
      const open = openAt.get(tableId);
      // Otherwise the decision's own entry is still to come, after those that end the last round.
      const needsScene = lacksEntries || !showsTable(table.scene);
      if (needsScene && open && open.decisionId !== table.decision?.decisionId)
        table = advanced(table, { ...open, type: 'decision' });
      const listed = advance(NO_SCENE, { type: 'table_update', payload: gameState });
      const lags = mayLag(tableId) && stringify(listed.state) !== stringify(table.shown.state);
      if (gameState != null && lags) table = { ...table, scene: listed, shown: listed };
      else if (gameState != null && !showsTable(table.shown)) {
        table = { ...table, shown: { ...table.shown, state: listed.state } };
      }
      const decision = open ? opened(open, table.decision) : null;
      this.tables.set(tableId, decision === table.decision ? table : { ...table, decision });
    }
  }
}
