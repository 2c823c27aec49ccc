// The modules that need no browser, and rules that hold for all of the console's files.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ticks } from '../../main/resources/console/books/chart.js';
import { stringify, typedNumber } from '../../main/resources/console/lib/json.js';
import { refusalText } from '../../main/resources/console/lib/refusals.js';
import { amount } from '../../main/resources/console/lib/words.js';
import { ActionRules } from '../../main/resources/console/play/action-rules.js';
import { Seats } from '../../main/resources/console/play/seats.js';

test('a typed number becomes JSON with the same digits', () => {
  const typed = [' 5 ', '.5', '5.', '+007', '-0.10', '0', '1e3', '123456789012345678901.5'];
  const numbers = typed.map((text) => typedNumber(text, 'Amount'));
  assert.equal(stringify(numbers), '[5,0.5,5,7,-0.10,0,1e3,123456789012345678901.5]');
});

test('what is not one number is refused by name', () => {
  for (const text of ['', '.', '-', '1,000', '1 2', 'NaN', '0x10', '5,"action":"other"']) {
    assert.throws(() => typedNumber(text, 'Amount'), /^Error: Amount must be a number/, text);
  }
});

test('only the whole part of an amount is grouped', () => {
  assert.deepEqual([999, 1234567.12345, -1000].map(amount), ['999', '1,234,567.12345', '−1,000']);
});

test("a chart's levels take in 0 and every value", () => {
  assert.deepEqual([[0], [-3, -120], [0.7, -0.1]].map(ticks), [
    [1, 0.5, 0],
    [0, -50, -100, -150],
    [0.8, 0.6, 0.4, 0.2, 0, -0.2],
  ]);
});

test('a field applies only in the branches that declare it, also behind a reference', () => {
  const bet = (side, more) => ({
    properties: { action: { const: 'bet' }, side: { const: side }, ...more },
    required: Object.keys(more),
  });
  const rules = new ActionRules({
    oneOf: [bet('high', {}), { $ref: '#/$defs/exact' }, { $ref: '#' }],
    $defs: { exact: bet('exact', { total: {} }) },
  });
  assert.deepEqual(rules.field('total', { action: 'bet', side: 'high' }), { applies: false, isRequired: false });
  assert.deepEqual(rules.field('total', { action: 'bet', side: 'exact' }), { applies: true, isRequired: true });
});

test('entries that a snapshot overtook leave the tables as they are now', () => {
  const seats = new Seats();
  const decision = (tableId, decisionId) => ({
    type: 'decision',
    tableId,
    decisionId,
    roundId: 'r',
    timeoutSeconds: 9,
  });
  for (const tableId of ['answered', 'left', 'lost']) seats.apply(decision(tableId, 'first'));
  seats.correct([{ tableId: 'answered' }, { tableId: 'quiet' }], [decision('answered', 'second')]);
  seats.apply({ ...decision('answered', 'first'), type: 'decision_closed' });
  seats.apply({ type: 'table_left', tableId: 'left' });
  const open = [...seats.tables.values()].map((table) => [table.tableId, table.decision?.decisionId ?? null]);
  assert.deepEqual(Object.fromEntries(open), { answered: 'second', quiet: null });
});

test('a table that a snapshot finds gone still gets its last result and its reason, unless it went before the page opened', () => {
  const seats = new Seats();
  for (const tableId of ['old', 'new']) seats.apply({ type: 'table_joined', tableId });
  seats.correct([{ tableId: 'new' }], []);
  seats.correct([], []);
  seats.apply({ type: 'result', tableId: 'new', roundId: 'r1', payload: {}, net: -5 });
  seats.apply({ type: 'table_left', tableId: 'new', roundId: 'r2', reason: 'limit', staked: 0 });
  const { last, departure } = seats.left.get('new');
  assert.deepEqual([seats.tables.size, seats.left.size], [0, 1]);
  assert.deepEqual([last.scene.net, departure.reason, departure.round], [-5, 'limit', null]);
});

test('only the last 20 tables that were left are kept', () => {
  const seats = new Seats();
  seats.correct([], []);
  for (let tableId = 1; tableId <= 25; tableId++) {
    for (const type of ['table_joined', 'table_left']) seats.apply({ type, tableId });
  }
  assert.deepEqual([seats.left.size, [...seats.left.keys()][0]], [20, 6]);
});

test("a field's fault and a failed call are told without paths, types or statuses", () => {
  const errors = [{ path: '/sideBets/1/lineCount', message: 'sideBets/1/lineCount must be an integer, not 1.5' }];
  assert.equal(refusalText({ errors }), 'Line count of item 2 of side bets must be a whole number, not 1.5.');
  assert.equal(
    refusalText({ code: 'UPSTREAM_ERROR', detail: 'The server answered the lobby call with 500.' }),
    'The game server could not be reached, or gave no usable answer.',
  );
});

test('no file turns text into markup', () => {
  const folder = new URL('../../main/resources/console/', import.meta.url);
  for (const name of readdirSync(folder, { recursive: true }).filter((each) => each.includes('.'))) {
    const text = readFileSync(new URL(name, folder), 'utf8');
    assert.doesNotMatch(text, /(inner|outer|insertAdjacent|set)HTML|document\.write|DOMParser/, name);
  }
});

test("a snapshot of the next round's turn takes nothing from the round whose end is still to be read", () => {
  const seats = new Seats();
  const first = { type: 'decision', tableId: 't', roundId: 'r1', decisionId: 'd1', timeoutSeconds: 9, gameState: {} };
  seats.apply({ ...first, at: '2030-01-01T00:00:00.000Z' });
  seats.correct([{ tableId: 't' }], [{ ...first, roundId: 'r2', decisionId: 'd2' }]);
  seats.apply({ ...first, type: 'action', staked: 5, at: '2030-01-01T00:00:00.040Z' });
  seats.apply({ type: 'result', tableId: 't', roundId: 'r1', payload: {} });
  const { last, decision } = seats.tables.get('t');
  assert.deepEqual([last.scene.actions.map((action) => action.tookMs), decision.decisionId], [[40], 'd2']);
});
