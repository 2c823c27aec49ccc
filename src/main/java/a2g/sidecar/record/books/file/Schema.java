package a2g.sidecar.record.books.file;

import java.util.List;

/**
 * The tables of the books, format 2. Money is text in them, since SQLite's own arithmetic is binary floating point. A new
 * file goes through every step, so that it cannot differ from an upgraded one.
 */
final class Schema {
    static final List<String> STEPS = List.of("""
            CREATE TABLE rounds (
              row INTEGER PRIMARY KEY, round_id TEXT NOT NULL UNIQUE, table_id TEXT NOT NULL, game TEXT NOT NULL,
              agent TEXT, state TEXT NOT NULL, booked INTEGER NOT NULL, started_at INTEGER NOT NULL,
              ended_at INTEGER NOT NULL, staked TEXT NOT NULL, net TEXT NOT NULL, rake TEXT NOT NULL,
              source TEXT NOT NULL, loss TEXT NOT NULL, wait INTEGER NOT NULL, server_end INTEGER NOT NULL,
              had_decision INTEGER NOT NULL, own_net TEXT NOT NULL, own_rake TEXT NOT NULL, own_exact INTEGER NOT NULL,
              booked_gain TEXT, booked_rake TEXT, booked_nothing INTEGER NOT NULL, steps BLOB NOT NULL,
              steps_omitted INTEGER NOT NULL);
            CREATE INDEX by_time ON rounds (ended_at) WHERE booked = 1;
            CREATE INDEX by_table ON rounds (table_id, ended_at) WHERE booked = 1;
            CREATE INDEX by_game ON rounds (game, ended_at) WHERE booked = 1;
            CREATE INDEX by_agent ON rounds (agent, ended_at) WHERE booked = 1 AND agent IS NOT NULL;
            CREATE INDEX by_net ON rounds (CAST(net AS REAL)) WHERE booked = 1;
            CREATE INDEX by_server_time ON rounds (table_id, server_end);
            CREATE INDEX waiting ON rounds (wait, server_end) WHERE wait > 0;
            CREATE INDEX still_open ON rounds (row) WHERE state = 'open';
            CREATE TABLE totals (game TEXT PRIMARY KEY, net TEXT NOT NULL, staked TEXT NOT NULL, rake TEXT NOT NULL,
              loss TEXT NOT NULL);
            CREATE TABLE losses (minute INTEGER PRIMARY KEY, loss TEXT NOT NULL);
            CREATE TABLE transactions (id TEXT PRIMARY KEY, at INTEGER NOT NULL, table_id TEXT, game TEXT,
              loss TEXT NOT NULL, is_rake INTEGER NOT NULL, applied INTEGER NOT NULL);
            CREATE INDEX transactions_by_time ON transactions (applied, at);
            CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)
            """, """
            ALTER TABLE rounds DROP COLUMN loss;
            ALTER TABLE rounds RENAME COLUMN booked_nothing TO settled;
            UPDATE rounds SET settled = 1 WHERE wait = 0 AND state <> 'open' AND (state = 'unmatched'
                OR (booked_gain IS NULL AND booked_rake IS NOT NULL)
                OR (booked_gain IS NOT NULL AND booked_rake IS NULL AND own_rake <> '0'));
            ALTER TABLE rounds ADD COLUMN acted INTEGER NOT NULL DEFAULT 1;
            UPDATE rounds SET acted = 0 WHERE NOT had_decision;
            INSERT INTO facts SELECT 'actions unchecked up to', row FROM rounds ORDER BY row DESC LIMIT 1;
            ALTER TABLE totals DROP COLUMN loss;
            ALTER TABLE losses RENAME COLUMN minute TO key;
            CREATE TABLE earlier_losses (key INTEGER PRIMARY KEY, loss TEXT NOT NULL);
            CREATE TABLE table_losses (key TEXT PRIMARY KEY, loss TEXT NOT NULL);
            ALTER TABLE transactions ADD COLUMN type TEXT;
            ALTER TABLE transactions ADD COLUMN amount TEXT;
            ALTER TABLE transactions ADD COLUMN balance TEXT;
            ALTER TABLE transactions ADD COLUMN round_row INTEGER;
            UPDATE transactions SET amount = ltrim(loss, '-'), type =
                CASE WHEN is_rake THEN 'rake' WHEN id LIKE '% game_win' THEN 'game_win' WHEN id LIKE '% game_loss' THEN 'game_loss'
                ELSE 'deposit' END;
            ALTER TABLE transactions DROP COLUMN is_rake;
            DROP INDEX transactions_by_time;
            CREATE INDEX transactions_by_time ON transactions (at);
            CREATE INDEX transactions_to_book ON transactions (at) WHERE applied = 0;
            CREATE INDEX unexpected_transactions ON transactions (table_id, at) WHERE applied = 2;
            DELETE FROM facts WHERE name = 'last long reading';
            INSERT INTO facts VALUES ('upgraded', 'true')
            """);

    private Schema() {}
}
