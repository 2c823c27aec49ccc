// The modules that need no browser, and rules that hold for all of the console's files.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { stringify, typedNumber } from '../../main/resources/console/json.js';
import { Seats } from '../../main/resources/console/seats.js';
import { amount } from '../../main/resources/console/words.js';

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

test('a slow snapshot undoes no event that overtook it', async () => {
  const seats = new Seats();
  const decision = (tableId) => ({ tableId, decisionId: `at-${tableId}`, timeoutSeconds: 9 });
  for (const tableId of ['answered', 'left', 'unlisted']) seats.apply('decision', decision(tableId));
  await seats.refresh(async () => {
    seats.apply('decision_closed', decision('answered'));
    seats.apply('table_left', { tableId: 'left' });
    seats.apply('decision', decision('joined'));
    const listed = ['answered', 'left', 'quiet'];
    return { tables: listed.map((tableId) => ({ tableId })), decisions: listed.map(decision) };
  });
  const open = [...seats.tables.values()].map((table) => [table.tableId, table.decision?.decisionId ?? null]);
  assert.deepEqual(Object.fromEntries(open), { answered: null, joined: 'at-joined', quiet: 'at-quiet' });
});

test('no file names a game or turns text into markup', () => {
  const folder = new URL('../../main/resources/console/', import.meta.url);
  for (const name of readdirSync(folder)) {
    const text = readFileSync(new URL(name, folder), 'utf8');
    assert.doesNotMatch(text, /hold.?em|poker|blackjack|roulette/i, name);
    assert.doesNotMatch(text, /(inner|outer|insertAdjacent|set)HTML|document\.write|DOMParser/, name);
  }
});
