// What is known of the tables that we sit at. History entries keep it current; a snapshot mends what they missed.
import { advance, NO_SCENE, showsTable } from '../games/scene.js';
import { stringify } from '../lib/json.js';

/** These belong to the round that is being played. Any other entry may come late, about the last one. */
const OF_THE_NEXT_ROUND = new Set(['decision', 'table_update', 'player_action', 'result']);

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
  return { ...table, roundId, scene, shown, last: scene.result ? { roundId, scene } : table.last };
}

const seat = ({ tableId, gameType }) => ({ tableId, gameType, scene: NO_SCENE, shown: NO_SCENE, decision: null });

export class Seats {
  /** tableId → `{tableId, gameType, agent, roundId, scene, shown, last, decision}`, replaced whole at each change. */
  tables = new Map();

  apply(entry) {
    const { tableId, type } = entry;
    if (type === 'table_left') this.tables.delete(tableId);
    else if (type === 'table_joined') this.tables.set(tableId, { ...seat(entry), agent: entry.agent });
    else if (this.tables.has(tableId) || OF_THE_NEXT_ROUND.has(type)) {
      const table = advanced(this.tables.get(tableId) ?? seat(entry), entry);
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
    for (const tableId of this.tables.keys()) {
      if (!held.has(tableId)) this.tables.delete(tableId);
    }
    for (const { tableId, gameType, gameState } of tables) {
      let table = this.tables.get(tableId) ?? seat({ tableId, gameType });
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
