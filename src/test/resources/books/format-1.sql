-- Books of format 1: a round that was booked, and one that was left, which only the limits still counted.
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
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO rounds VALUES
    (1, 'played', 'a', 'duel', NULL, 'ended', 1, @NOW, @NOW, '37.5', '-37.5', '0', 'result', '37.5', 0, @NOW, 1, '-37.5', '0', 1, '-37.5', NULL, 0, x'', 0),
    (2, 'left', 'a', 'duel', NULL, 'abandoned', 1, @NOW, @NOW, '10', '0', '0', 'transactions', '10', 4, @NOW, 1, '-10', '0', 0, NULL, NULL, 1, x'', 0);
INSERT INTO totals VALUES ('duel', '-37.5', '47.5', '0', '47.5');
INSERT INTO losses VALUES (@NOW / 60000, '47.5');
INSERT INTO transactions VALUES ('x0 game_loss', @NOW, 'a', 'duel', '37.5', 0, 1);
INSERT INTO facts VALUES ('history read to', '0'), ('opened', @NOW), ('since', @NOW), ('books from', @NOW), ('transactions from', @NOW),
    ('latest transaction', @NOW), ('transaction ids from', @NOW - 180000);
PRAGMA user_version = 1;
