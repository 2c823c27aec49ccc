// The console at a game that it has never seen, on a server that says what the test wants.
import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { MARKUP, MockServer } from './mock-server.js';
import {
  barriers,
  leaveAll,
  overflowsSideways,
  PHONE,
  press,
  roomOn,
  sees,
  startBrowser,
  startSidecar,
  tableOn,
  until,
  withConsole,
} from './rig.js';

const IN_DOUBT = /^The sidecar did not answer, so this may not have arrived/;
const OUTAGE = /^This page may be out of date/;

let server;
let sidecar;
let browser;

before(async () => {
  server = await new MockServer().start();
  browser = await startBrowser();
  sidecar = await startSidecar({ A2G_SERVER_URL: server.url, A2G_WALLET_THROWAWAY: 'true' });
});
after(() => Promise.all([browser?.close(), sidecar?.stop(), server?.stop()]));
afterEach(() => leaveAll(sidecar));

async function seat() {
  const table = server.openTable();
  await sidecar.post(`/tables/${table.tableId}/join`);
  return table;
}

/** A test with one seat; `use` gets the server's side of the table, its view on the page, and the page. */
function seated(name, use, options) {
  test(name, async () => {
    const table = await seat();
    const onceDrawn = async (page) => {
      await tableOn(page, table.tableId).waitFor();
      await use(table, tableOn(page, table.tableId), page);
    };
    await withConsole(browser, sidecar, onceDrawn, options);
  });
}

async function stake(view, amount) {
  await view.getByLabel('Amount').fill(amount);
  await press(view, 'Stake');
}

seated(
  'the form has a control for each kind of parameter',
  async (table, view) => {
    table.turn();
    const crop = view.getByLabel('Crop');
    await crop.selectOption({ label: 'rye' });
    assert.deepEqual(await crop.getByRole('option').allTextContents(), ['oats', 'rye']);
    await view.getByLabel('Rows').fill(' 3, 5 8,');
    await view.getByLabel('Watered').selectOption({ label: 'yes' });
    await view.getByLabel('Note').fill('by the café');
    await view.getByLabel('Fence').fill('{"height": 2');
    await press(view, 'Plant');
    await sees(view, 'Fence must be JSON');
    await view.getByLabel('Fence').fill('{"height": 2}');
    await press(view, 'Plant');
    await until('the action', () => table.sent().length);
    assert.deepEqual(table.payloads(), [
      { action: 'plant', crop: 'rye', rows: [3, 5, 8], watered: true, note: 'by the café', fence: { height: 2 } },
    ]);
  },
  { alerts: [/^Fence must be JSON/] },
);

seated('amounts keep their digits both ways', async (table, view) => {
  table.turn({ pot: '#9007199254740993.25' });
  await sees(view, '9007199254740993.25');
  await stake(view, ' 01.000000000000000001');
  assert.match(await until('the action', () => table.sent()[0]), /"amount":1\.000000000000000001[,}]/);
});

seated(
  'a refusal is shown, and the turn can still be answered',
  async (table, view) => {
    table.turn();
    await stake(view, '1,5');
    await sees(view, 'with no commas');
    await stake(view, '41');
    await sees(view.getByRole('alert'), /^Amount .*40/);
    assert.equal(await view.getByLabel('Amount').getAttribute('aria-invalid'), 'true');
    await press(view, 'Follow 12.5');
    await sees(view, 'Nothing to decide');
    assert.deepEqual(table.payloads(), [{ action: 'follow' }]);
  },
  { alerts: [/with no commas\.$/, /^Amount must be/] },
);

seated("the server's refusal of an answer is shown with the turn asked again", async (table, view) => {
  table.turn();
  await stake(view, '7');
  const { messageId } = JSON.parse(await until('the action', () => table.sent()[0]));
  table.say('game_error', undefined, {
    code: 'INVALID_AMOUNT',
    message: 'Even stakes only',
    relatedMessageId: messageId,
  });
  await sees(view, 'The server refused the last answer: Even stakes only');
  await press(view, 'Pass (rest)');
  await until('the default action', () => table.sent()[1]);
  assert.deepEqual(table.payloads()[1], { action: 'rest' });
});

seated('the countdown runs, and a timeout is listed as a problem', async (table, view, page) => {
  table.turn();
  const secondsLeft = async () => Number.parseInt(await view.getByRole('timer').textContent(), 10);
  const first = await until('the count', secondsLeft);
  assert(first > 0 && first <= 240, `${first} s is within the agent's share of 300 s`);
  await until('a lower count', async () => (await secondsLeft()) < first);
  table.turn({}, 0.5);
  await page.getByLabel('Problems only').check();
  await sees(page, 'Time ran out');
  assert.equal(await page.locator('#events li').count(), await page.locator('#events li .bad').count());
});

seated(
  'a window takes several bets, and one whose reply was lost is not doubled',
  async (table, view, page) => {
    table.window();
    await stake(view, '2');
    await view.getByRole('listitem').nth(0).waitFor();
    await stake(view, '2');
    await view.getByRole('listitem').nth(1).waitFor();
    await page.route('**/action', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await stake(view, '3');
    await sees(view, 'The sidecar did not answer');
    await stake(view, '3');
    await view.getByRole('listitem').nth(2).waitFor();
    await page.reload();
    await stake(view, '4');
    await until('the last bet', () => table.payloads().at(-1).amount === 4);
    assert.deepEqual(
      table.payloads().map((bet) => bet.amount),
      [2, 2, 3, 4],
    );
  },
  { alerts: [IN_DOUBT] },
);

seated(
  "the server's refusal is shown at its bet, and the round can be replayed",
  async (table, view, page) => {
    table.window({ season: 'spring' });
    await stake(view, '2');
    await stake(view, '3');
    const { messageId } = JSON.parse(await until('the second bet', () => table.sent()[1]));
    table.say('game_error', undefined, {
      code: 'INVALID_AMOUNT',
      message: 'Even stakes only',
      relatedMessageId: messageId,
    });
    const bets = view.getByRole('list', { name: 'Your moves' }).getByRole('listitem');
    await sees(bets.nth(1), 'Stake 3 Refused: Even stakes only');
    assert.match(await bets.nth(0).textContent(), /^Stake 2 sent/);
    assert.deepEqual(await barriers(page), []);
    table.say('round_result', { winners: [], totalRake: 0 });
    await sees(view, 'You lost 2, by estimate');
    await view.getByRole('link', { name: 'Replay' }).click();
    await page.getByRole('button', { name: 'Stake 3. Refused: Even stakes only' }).click();
    await sees(page.locator('#round-view'), 'spring');
  },
  { alerts: [/^Stake 3\. Refused: Even stakes only$/] },
);

seated('a double click acts once, whatever comes under the pointer', async (table, view, page) => {
  const other = await seat();
  await tableOn(page, other.tableId).waitFor();
  const posts = [];
  page.on('request', (request) => request.method() === 'POST' && posts.push(request.url().split('/').at(-1)));
  // The second click waits for what the first one did, as on a fast machine.
  const doubleClick = async (scope, name, done) => {
    await press(scope, name);
    await done();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  };
  table.window();
  await doubleClick(view, 'Stake', () => view.getByRole('button', { name: 'Stake', disabled: false }).waitFor());
  await sees(view, 'Stake 0.1 sent');
  await press(view, 'Leave');
  await doubleClick(view, 'Leave now', () => sees(view, 'You left the table'));
  await doubleClick(view, 'Dismiss', () => view.waitFor({ state: 'detached' }));
  await doubleClick(page, 'Pause', () => page.getByRole('button', { name: 'Resume', disabled: false }).waitFor());
  await press(page, 'Resume');
  await page.getByRole('button', { name: 'Pause' }).waitFor();
  assert.deepEqual(posts, ['action', 'leave', 'pause', 'resume']);
});

seated('typing outlasts events, and the next window too', async (table, view, page) => {
  table.window({ season: 'spring' });
  await view.getByLabel('Amount').fill('1');
  table.say('game_state_update', { weather: 'rain' });
  table.say('player_action_broadcast', { playerId: 'Neighbour', action: 'rest' });
  await sees(page, 'Neighbour: Rest');
  await tableOn(page, (await seat()).tableId).waitFor();
  await page.keyboard.type('7');
  assert.equal(await view.getByLabel('Amount').inputValue(), '17');
  table.window({ season: 'summer' });
  await sees(view, 'summer');
  assert.equal(await view.getByLabel('Amount').inputValue(), '17');
});

seated('an amount typed for one turn is not there in the next', async (table, view) => {
  table.turn();
  const field = view.getByLabel('Amount');
  const start = await field.inputValue();
  await field.fill('8.5');
  table.turn({ season: 'autumn' });
  await sees(view, 'autumn');
  await view.getByRole('button', { name: 'Stake', disabled: false }).waitFor();
  assert.equal(await field.inputValue(), start);
});

seated("an estimated net gives way to the books' own, at the table and in the replay", async (table, view, page) => {
  table.turn();
  await stake(view, '2');
  await until('the action', () => table.sent().length);
  server.book(table.tableId, 'game_loss', 7);
  table.say('round_result', { winners: [], totalRake: 0 });
  await sees(view, /^You lost 7$/);
  await view.getByRole('link', { name: 'Replay' }).click();
  await sees(page.locator('#round-view'), /^Round over. You lost 7$/);
});

seated('a round that we sit out leaves the last result in place', async (table, view) => {
  table.window();
  await stake(view, '2');
  await until('the bet', () => table.sent().length);
  table.say('round_result', { winners: [], totalRake: 0, weather: 'hail' });
  table.window();
  await sees(view, 'You lost 2');
  await press(view, 'Pass (rest)');
  await until('the default action', () => table.sent()[1]);
  table.say('round_result', { winners: [], totalRake: 0, weather: 'sun' });
  await sees(view, /^sun$/);
  assert.match(await view.getByRole('group', { name: 'Last round' }).textContent(), /You lost 2.*hail/);
});

seated('leaving with a stake in play warns first, and then tells what became of it', async (table, view, page) => {
  table.window();
  await stake(view, '6');
  await sees(view, 'Stake 6 sent');
  await press(view, 'Leave');
  await sees(view, 'If you leave now, you may lose what you have staked');
  assert.deepEqual(await barriers(page), []);
  await press(view, 'Stay');
  assert.equal((await sidecar.get('/tables')).tables.length, 1);
  await press(view, 'Leave');
  await press(view, 'Leave now');
  await sees(view, 'The round that you left: 6 counts as lost until the server books it');
  server.book(table.tableId, 'game_win', 12);
  await sees(view, 'The round that you left: You won 12');
});

seated('the lobby shows the balance, and counts the seats again after a Leave', async (table, view, page) => {
  const lobby = (playerCount) => () => ({
    rooms: [{ id: table.tableId, gameType: 'harvest', playerCount, maxPlayers: 4 }],
  });
  try {
    server.otherReplies['/api/lobby'] = lobby(3);
    await page.reload();
    const room = roomOn(page, table.tableId);
    await sees(room, 'Seated');
    server.otherReplies['/api/lobby'] = lobby(2);
    await press(view, 'Leave');
    // Sooner than the lobby's own turn to be asked again.
    await room.getByText('2 of 4 seats taken').waitFor({ timeout: 10_000 });
    await sees(room.locator('form'), 'Balance 750');
  } finally {
    server.otherReplies = {};
  }
});

seated(
  'an answer that hangs holds up neither the next turn nor its own',
  async (table, view, page) => {
    let count = 0;
    await page.route('**/action', (route) => ++count <= 2 || route.continue());
    table.turn();
    await press(view, 'Rest');
    table.turn({ season: 'winter' });
    await sees(view, 'winter');
    await stake(view, '5');
    await sees(view.getByRole('alert'), IN_DOUBT);
    await press(view, 'Stake');
    await until('the action', () => table.sent().length);
    assert.deepEqual(table.payloads(), [{ action: 'stake', amount: 5 }]);
  },
  { alerts: [IN_DOUBT] },
);

seated('the replay of a round in play grows, and keeps the focus', async (table, _view, page) => {
  table.turn();
  const { roundId } = await sidecar.get('/decisions/next?wait=30');
  await page.goto(`${sidecar.url}/#/rounds/${roundId}`);
  const next = page.getByRole('button', { name: 'Next', exact: true });
  await next.focus();
  table.say('player_action_broadcast', { playerId: 'Later', action: 'rest' });
  await sees(page.locator('#round-view'), 'Later: Rest');
  assert(await next.evaluate((button) => button === document.activeElement));
});

seated(
  'a quiet table is current after more entries than one poll takes',
  async (table, view, page) => {
    const busy = await seat();
    table.say('game_state_update', { word: 'stale' });
    await sees(view, 'stale');
    await page.route('**/v1/**', (route) => route.abort());
    await sees(page, 'The sidecar did not answer');
    table.say('game_state_update', { word: 'fresh' });
    for (let count = 0; count < 3100; count++) busy.say('game_state_update', { count });
    busy.turn();
    await sidecar.get('/decisions/next?wait=30');
    await page.unrouteAll();
    await sees(view, 'fresh');
  },
  { alerts: [OUTAGE] },
);

seated('state is drawn as fields, cards and tables', async (table, view) => {
  const { walletAddress } = await sidecar.get('/status');
  const farmers = [{ address: walletAddress.toLowerCase(), sacks: 3 }, { address: `0x${'ab'.repeat(20)}` }];
  table.say('game_state_update', { topCard: { suit: 'hearts', rank: 12 }, barn: { isFull: false, farmers } });
  await view.getByRole('img', { name: 'Queen of hearts' }).waitFor();
  assert.deepEqual(await view.locator('dt').allTextContents(), ['Top card', 'Barn', 'Is full', 'Farmers']);
  assert.deepEqual(await view.getByRole('cell').allTextContents(), ['You', '3', '0xabab…abab', '–']);
  table.say('round_result', {
    winners: [{ playerId: walletAddress, grossAmount: 9, rake: 1, netAmount: 8 }],
    totalRake: 1,
  });
  await sees(view, 'You won 8, by estimate');
  await sees(view, 'Total rake');
});

test("the server's text stays text, and fits a phone", async () => {
  const table = server.openTable('<b>a "b" & c?#');
  const use = async (page) => {
    await page.getByLabel('Find a game or table').fill('<b>');
    await press(roomOn(page, table.tableId), 'Join');
    const view = tableOn(page, table.tableId);
    await sees(view.getByRole('heading'), `Harvest ${MARKUP}`);
    const deep = Array.from({ length: 12 }).reduce((inner) => ({ inner }), 'the bottom');
    const odd = JSON.parse('{"__proto__": {"toString": 1}, "rows": [{"constructor": 1}, {"other": [null, {}]}]}');
    table.turn({ motto: MARKUP, [MARKUP]: 1, long: 'W'.repeat(5000), many: Array(500).fill(1), deep, odd });
    await sees(view.locator('dd'), MARKUP);
    await sees(view, 'and 440 more');
    server.say('error', { code: 'ODD', message: MARKUP });
    table.say('player_action_broadcast', { playerId: { toString: 1 }, action: [MARKUP] });
    await sees(page.locator('#events'), `The server says: ${MARKUP}`);
    assert.equal(await overflowsSideways(page), false);

    await press(view, 'Rules');
    const rules = page.getByRole('dialog');
    await sees(rules.locator('p'), MARKUP);
    assert.deepEqual(await rules.getByRole('listitem').allInnerTexts(), ['Plough the field.', 'Sow.']);
    assert.deepEqual(await rules.getByRole('cell').allTextContents(), ['oats', '2:1']);
    assert.equal(await rules.locator('strong').textContent(), 'early');
    assert.equal(await page.locator('main img, dialog img, body script, a:not([href^="#/"])').count(), 0);
    assert.equal(await page.evaluate(() => window.injected), undefined);
  };
  await withConsole(browser, sidecar, use, PHONE);
});

seated(
  'after an outage its banner clears, with nothing missed or repeated',
  async (table, view, page) => {
    table.say('player_action_broadcast', { playerId: 'Before', action: 'rest' });
    await sees(view, 'Before: Rest');
    await page.route('**/v1/**', (route) => route.abort());
    await sees(page, 'The sidecar did not answer');
    table.say('player_action_broadcast', { playerId: 'During', action: 'rest' });
    table.turn();
    await sidecar.get('/decisions/next?wait=30');
    await page.unrouteAll();
    await sees(view, 'During: Rest');
    const lines = await page.locator('#events li > :first-child').allTextContents();
    assert.deepEqual(lines.slice(0, 3), ['During: Rest', 'Before: Rest', 'You sat down']);
    assert.equal(await page.getByRole('alert').count(), 0);
  },
  { alerts: [OUTAGE] },
);

seated('a person can play while 100 other tables run fast', async (table, view, page) => {
  const busy = [];
  while (busy.length < 100) busy.push(await seat());
  let round = 0;
  const play = () => {
    round++;
    for (const other of busy) {
      other.turn({ round, hand: [{ suit: 'clubs', rank: 2 + (round % 13) }] });
      other.say('round_result', { winners: [], totalRake: 0 });
    }
  };
  const playing = setInterval(play, 100);
  try {
    await until('many rounds', () => round > 20);
    table.turn();
    await view.getByRole('button', { name: 'Stake', disabled: false }).waitFor();
    await view.getByLabel('Amount').fill('');
    await page.keyboard.type('12.75\n');
    await until('the action', () => table.sent().length);
  } finally {
    clearInterval(playing);
  }
  assert.deepEqual(table.payloads(), [{ action: 'stake', amount: 12.75 }]);
  assert.equal(await page.getByRole('article').count(), 101);
  assert.equal(await page.locator('#events li').count(), 50);
  const last = tableOn(page, busy.at(-1).tableId);
  busy.at(-1).say('game_state_update', { word: 'caught up' });
  await last.scrollIntoViewIfNeeded();
  await sees(last, 'caught up');
});

// The last test, since the server stays down.
test("a server that is down is told of in a player's words", async () => {
  const table = server.openTable();
  const use = async (page) => {
    await page.getByLabel('Find a game or table').fill(table.tableId);
    const room = roomOn(page, table.tableId);
    await room.waitFor();
    server.stop();
    await sees(page.getByRole('alert'), 'the connection was refused');
    await press(room, 'Join');
    await sees(room.getByRole('alert'), 'The sidecar is not connected to the game server just now.');
    assert.doesNotMatch(await page.locator('body').innerText(), /finishConnect|error\(|Exception/);
  };
  await withConsole(browser, sidecar, use, { alerts: [/^Not connected: /, /^The sidecar is not connected/] });
});
