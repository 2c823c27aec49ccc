// Roulette's betting layout, at a server whose windows stay open for as long as a test needs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, afterEach, before, test } from 'node:test';
import { MockServer } from './mock-server.js';
import {
  barriers,
  leaveAll,
  overflowsSideways,
  press,
  sees,
  startBrowser,
  startSidecar,
  tableOn,
  until,
  withConsole,
} from './rig.js';

const GAME = 'european-roulette';
const SPEC = readFileSync(new URL(`../../main/resources/games/${GAME}.md`, import.meta.url), 'utf8');
const BET_TYPES = 'straight split street corner line dozen column red black odd even low high'.split(' ');

let server;
let sidecar;
let browser;

before(async () => {
  server = await new MockServer().start();
  server.otherReplies['/api/games'] = () => ({ games: [{ gameType: GAME, name: 'Roulette' }] });
  server.otherReplies[`/api/games/${GAME}/spec`] = () => SPEC;
  browser = await startBrowser();
  sidecar = await startSidecar({ A2G_SERVER_URL: server.url, A2G_WALLET_THROWAWAY: 'true' });
});
after(() => Promise.all([browser?.close(), sidecar?.stop(), server?.stop()]));
afterEach(() => leaveAll(sidecar));

/** A test with 60 chips in an open window. `use` gets the server's side of the table, its view, and the page. */
function betting(name, use, options) {
  test(name, async () => {
    const table = server.openTable(undefined, GAME);
    await sidecar.post(`/tables/${table.tableId}/join`);
    const { walletAddress: address } = await sidecar.get('/status');
    const players = [
      { address, chips: 60 },
      { address: 'Neighbour', chips: 90 },
    ];
    const open = () =>
      table.window({
        handId: 'spin',
        roundNumber: 1,
        chips: 60,
        previousResults: [],
        gameState: { phase: 'betting', players },
        availableActions: [{ type: 'place_bet', minBet: 1, maxBet: 60, betTypes: BET_TYPES }],
      });
    open();
    const onceOpen = async (page) => {
      const view = tableOn(page, table.tableId);
      await sees(view, '60 left');
      await use({ ...table, open }, view, page);
    };
    await withConsole(browser, sidecar, onceOpen, options);
  });
}

const place = (view, name) => view.getByRole('button', { name, exact: true });
const stakeOn = (view, name) => place(view, name).getAttribute('data-stake');
const betsAt = (table) => table.payloads().map((bet) => Object.values(bet).flat().sort().join(' '));

betting(
  'each tap on the layout is one bet, however quick, and the chips and the limit follow',
  async (table, view, page) => {
    await place(view, 'Red').dblclick();
    await press(view, 'Chip of 10');
    for (const name of ['17', '0', '2nd 12', '3rd col', '19–36']) await place(view, name).tap();
    await until('the bets', () => table.sent().length === 7);
    assert.deepEqual(betsAt(table).sort(), [
      '0 10 place_bet straight',
      '1 place_bet red',
      '1 place_bet red',
      '10 17 place_bet straight',
      '10 2 dozen place_bet',
      '10 3 column place_bet',
      '10 high place_bet',
    ]);
    table.say('player_action_broadcast', { playerId: 'Neighbour', action: 'place_bet', betType: 'odd', amount: 15 });
    for (const text of [/^8 left$/, /^8 chips$/, /^75 chips$/]) await sees(view, text);
    assert.equal(await stakeOn(view, 'Red'), '2');
    const overhang = await place(view, '17').evaluate((cell) => {
      const { top, right } = getComputedStyle(cell, '::after');
      return -Math.min(Number.parseFloat(top), Number.parseFloat(right));
    });
    assert(overhang <= 1, 'a stake on a line would look like a bet on two numbers');
    assert.equal(await place(view, 'Chip of 10').isDisabled(), true);
    await press(view, 'Black');
    await sees(view.getByRole('alert'), '10 on black was not placed. You have 8 left to bet.');
    await view.getByText('Other bets').click();
    await sees(view, 'Amount 1 to 8');
    assert.equal(table.sent().length, 7);
    assert.equal(await overflowsSideways(page), false);
    assert.deepEqual(await barriers(page), []);
  },
  { viewport: { width: 390, height: 720 }, hasTouch: true, alerts: [/^10 on black was not placed/] },
);

betting(
  'a tap that the server refuses, or that comes too late, is told, also in the next window',
  async (table, view) => {
    await press(view, 'Odd');
    const { messageId } = JSON.parse(await until('the bet', () => table.sent()[0]));
    table.say('game_error', undefined, {
      code: 'INVALID_AMOUNT',
      message: 'minBet is 2 tonight.',
      relatedMessageId: messageId,
    });
    await sees(view.getByRole('alert'), 'Place bet 1 on odd. Refused: Min bet is 2 tonight.');
    assert.equal(await stakeOn(view, 'Odd'), '');
    table.say('betting_window_closed', {});
    await sees(view, /^Closed$/);
    await press(view, 'Even');
    table.open();
    await sees(view, '60 left');
    assert.match(await view.getByRole('alert').textContent(), /1 on even was not placed\. Betting is closed just now/);
    assert.equal(table.sent().length, 1);
  },
  { alerts: [/^Place bet 1 on odd\. Refused/, /^1 on even was not placed/] },
);

betting(
  'a tap that hangs holds up no other, and one whose reply was lost neither counts twice nor swallows the next',
  async (table, view, page) => {
    await page.route('**/action', (route) => route.request().postData().includes('red') || route.continue());
    await press(view, 'Red');
    await press(view, 'Black');
    await until('the second tap', () => table.sent().length === 1);
    await page.route('**/action', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await press(view, 'Odd');
    await sees(view, 'Place bet 1 on odd');
    await sees(view.getByRole('alert'), '1 on red: The sidecar did not answer');
    await sees(view, '58 left');
    await press(view, 'Odd');
    await until('the last tap', () => table.sent().length === 3);
    assert.deepEqual(betsAt(table), ['1 black place_bet', '1 odd place_bet', '1 odd place_bet']);
  },
  { alerts: [/^1 on (red|odd): The sidecar did not answer/] },
);

betting(
  "a bet in the form has only its own fields, its faults are in a player's words, and typing outlasts the window",
  async (table, view, page) => {
    await view.getByText('Other bets').click();
    const fields = async (betType) => {
      await view.getByLabel('Bet type').selectOption({ label: betType });
      return (await view.locator('label:visible').allInnerTexts()).map((text) => text.match(/^\w+/)[0]);
    };
    assert.deepEqual(await fields('red'), ['Amount', 'Bet']);
    assert.deepEqual(await fields('dozen'), ['Amount', 'Bet', 'Dozen']);
    assert.deepEqual(await fields('split'), ['Amount', 'Bet', 'Numbers']);
    await view.getByLabel('Numbers').fill('-1, 2');
    await press(view, 'Place bet');
    await sees(view.getByRole('alert'), /^Item 1 of numbers must be from 0 to 36, not -1\.$/);
    await view.getByLabel('Numbers').fill('1,');
    table.say('betting_window_closed', {});
    await sees(view, /^Closed$/);
    table.open();
    await sees(view, '60 left');
    await page.keyboard.type(' 2\n');
    await until('the bet', () => table.sent().length);
    assert.deepEqual(table.payloads(), [{ action: 'place_bet', betType: 'split', amount: 1, numbers: [1, 2] }]);
  },
  { alerts: [/^Item 1 of numbers/] },
);
