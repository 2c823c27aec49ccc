// What is known of the tables that we sit at. Events keep it current; snapshots add what no event tells.

const open = (decision) => {
  const now = performance.now();
  // Counted from timeoutSeconds, not from the deadline, since this device's clock may be wrong.
  return { ...decision, seenAt: now, endsAt: now + decision.timeoutSeconds * 1000 };
};

export class Seats {
  /** tableId → `{tableId, gameType, gameState, decision, result, failure}`, replaced whole at each change. */
  tables = new Map();
  /** For each snapshot on its way, the tables of which an event has told something newer. */
  #newerThanSnapshot = new Set();

  apply(name, data) {
    const { tableId, gameType } = data;
    const known = this.tables.get(tableId);
    switch (name) {
      case 'decision':
        return this.#change(tableId, { gameType, gameState: data.gameState, decision: this.#kept(known, data) });
      case 'decision_closed':
        return known?.decision?.decisionId === data.decisionId && this.#change(tableId, { decision: null });
      case 'table_update':
        return this.#change(tableId, { gameType, gameState: data.payload });
      case 'round_result':
        return known && this.#change(tableId, { result: data.payload, failure: null });
      case 'action_failed':
        return known && this.#change(tableId, { failure: data });
      case 'table_left':
        this.#touch(tableId);
        return this.tables.delete(tableId);
      default:
        return false;
    }
  }

  /** `load` resolves to `{tables, decisions}`, as the API lists them. */
  async refresh(load) {
    const newer = new Set();
    this.#newerThanSnapshot.add(newer);
    const { tables, decisions } = await load().finally(() => this.#newerThanSnapshot.delete(newer));
    const listed = new Set(tables.map((table) => table.tableId));
    for (const tableId of this.tables.keys()) {
      if (!listed.has(tableId) && !newer.has(tableId)) this.tables.delete(tableId);
    }
    const openAt = new Map(decisions.map((decision) => [decision.tableId, decision]));
    for (const { tableId, gameType, gameState } of tables) {
      if (newer.has(tableId)) continue;
      const decision = openAt.has(tableId) ? this.#kept(this.tables.get(tableId), openAt.get(tableId)) : null;
      this.#change(tableId, { gameType, gameState, decision });
    }
  }

  #kept(table, decision) {
    return table?.decision?.decisionId === decision.decisionId ? table.decision : open(decision);
  }

  #touch(tableId) {
    for (const newer of this.#newerThanSnapshot) newer.add(tableId);
  }

  #change(tableId, fields) {
    this.#touch(tableId);
    this.tables.set(tableId, { tableId, ...this.tables.get(tableId), ...fields });
    return true;
  }
}
