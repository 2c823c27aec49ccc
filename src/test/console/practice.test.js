// A person plays each practice game, and watches an agent play.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { play, sit } from './agent.js';
import {
  JAR,
  leaveAll,
  overflowsSideways,
  press,
  region,
  roomOn,
  sees,
  startBrowser,
  startSidecar,
  tableOn,
  until,
  withConsole,
} from './rig.js';

const SMALL_PHONE = { viewport: { width: 390, height: 720 } };
const BUILD_KUHN = fileURLToPath(new URL('../../../examples/kuhn-poker/build', import.meta.url));
const games = mkdtempSync(join(tmpdir(), 'a2g-games-'));

let sidecar;
let browser;

before(async () => {
  execFileSync(BUILD_KUHN, [JAR, games]);
  browser = await startBrowser();
  sidecar = await startSidecar({ A2G_PRACTICE_SEED: '7', A2G_PRACTICE_PACE: 'fast', A2G_PRACTICE_GAMES: games });
});
after(() => Promise.all([browser?.close(), sidecar?.stop()]));
after(() => rmSync(games, { recursive: true }));
afterEach(() => leaveAll(sidecar));

const browse = (name, use, options) => test(name, () => withConsole(browser, sidecar, use, options));
const cardsIn = (scope) => scope.getByRole('img', { name: / of / });
const lastRound = (view) => view.getByRole('group', { name: 'Last round' });
const actionsAt = async (tableId) =>
  (await sidecar.get(`/history?tableId=${tableId}&type=action`)).entries.map((entry) => entry.action).reverse();
const resultAt = async (tableId) => (await sidecar.get(`/history?tableId=${tableId}&type=result`)).entries[0];
const netText = (net) => (net === 0 ? 'No gain or loss' : `You ${net > 0 ? 'won' : 'lost'} ${Math.abs(net)}`);

/** Presses whichever of these buttons is offered, until the table shows a result. */
function pressUntilResult(view, name, beforeEach) {
  return until('a result', async () => {
    if (await lastRound(view).isVisible()) return true;
    const offered = view.getByRole('button', { name, disabled: false }).first();
    if (!(await offered.isVisible())) return false;
    await beforeEach?.();
    await offered.click();
    return false;
  });
}

browse("shows each game's rules", async (page) => {
  for (const { gameType } of (await sidecar.get('/games')).games) {
    const { tableId } = (await sidecar.get(`/lobby?gameType=${gameType}`)).tables[0];
    await press(roomOn(page, tableId), 'Rules');
    const titles = page.getByRole('dialog').locator('summary');
    await titles.first().waitFor();
    assert.deepEqual(await titles.allTextContents(), Object.keys((await sidecar.get(`/games/${gameType}`)).sections));
    await press(page, 'Close');
  }
});

browse("blackjack's final cards and our net outlast the next deal, until they are dismissed", async (page) => {
  await press(roomOn(page, 'blackjack-1'), 'Join');
  const view = tableOn(page, 'blackjack-1');
  await view.getByLabel('Amount').fill('12');
  await press(view, 'Place bet');
  await pressUntilResult(view, 'Hit');
  const { payload } = await resultAt('blackjack-1');
  assert(payload.hands[0].cards.length > 2, 'this seed lets us draw');
  await sees(view, 'Your turn');
  await sees(lastRound(view), netText(payload.players[0].net));
  assert.equal(await cardsIn(lastRound(view)).count(), payload.hands[0].cards.length + payload.dealer.cards.length);
  await press(view, 'Dismiss');
  await view.getByLabel('Amount').fill('5');
  assert.equal(await lastRound(view).isVisible(), false);
});

browse("hold'em shows who acts, the button and the winner, and its buttons stay in their places", async (page) => {
  const tableId = await sit(sidecar, 'texas-holdem', { rounds: 1 });
  const view = tableOn(page, tableId);
  await view.getByRole('button', { name: 'Pass (folds)', disabled: false }).waitFor();
  const seats = view.getByRole('list', { name: 'Players' }).getByRole('listitem');
  assert.match(await seats.filter({ hasText: 'To act' }).textContent(), /^You/);
  assert.equal(await seats.last().getByRole('img', { name: 'Button' }).count(), 1);
  const places = [];
  const notePlaces = async () => {
    const boxes = [/^Pass/, /^Fold/, /^Check/, /^Call/, /^All in/].map((name) =>
      view.getByRole('button', { name }).boundingBox(),
    );
    places.push(JSON.stringify(await Promise.all(boxes)));
  };
  await pressUntilResult(view, /^(Check|Call)/, notePlaces);
  assert(places.length > 1, 'this seed gives several turns');
  assert.equal(new Set(places).size, 1);
  const { payload } = await resultAt(tableId);
  assert.equal(await seats.filter({ hasText: 'Winner' }).count(), payload.winners.length);
  await sees(lastRound(view), `took ${payload.winners[0].netAmount}`);
  await sees(lastRound(view), netText(payload.players.at(-1).net));
});

browse(
  'a turn that the snapshot shows before the history tells of it can be answered',
  async (page) => {
    await page.getByRole('button', { name: 'Pass (folds)', disabled: false }).click();
    await until('the fold', async () => (await sidecar.get('/decisions')).decisions.length === 0);
  },
  {
    // The page's first snapshot waits until a turn is open, so the join and the turn come again in its next entries.
    async prepare(page) {
      let turn;
      await page.route(/\/v1\/(tables|decisions)$/, async (route) => {
        turn ??= sit(sidecar, 'texas-holdem', { rounds: 1 }).then((tableId) =>
          sidecar.get(`/decisions/next?tableId=${tableId}&wait=30`),
        );
        await turn;
        await route.continue();
      });
    },
  },
);

browse('an answered turn offers no buttons, even before a poll shows that it has ended', async (page) => {
  const view = tableOn(page, await sit(sidecar, 'texas-holdem', { rounds: 1 }));
  const pass = view.getByRole('button', { name: 'Pass (folds)' });
  await view.getByRole('button', { name: 'Pass (folds)', disabled: false }).waitFor();
  await page.route('**/v1/history*', () => {});
  await pass.click();
  await view.locator('.controls:not([aria-busy])').waitFor();
  assert.equal(await pass.isDisabled(), true);
});

browse("an agent's choices are shown, also after a reload", async (page) => {
  const tableId = await sit(sidecar, 'blackjack', { agent: 'steady', rounds: 3 });
  await play(sidecar, tableId, 3);
  for (const step of [() => {}, () => page.reload()]) {
    await step();
    for (const text of ['You: Place bet 10', 'You: Stand', 'The price is right', 'Round over'])
      await sees(region(page, 'Recent events'), text);
    await sees(lastRound(tableOn(page, tableId)), /Place bet 10 sent after/);
    assert.equal(await tableOn(page, tableId).getByRole('list', { name: 'Your moves' }).count(), 1);
    await sees(tableOn(page, tableId), 'steady');
  }
});

browse('a top-up is told', async (page) => {
  await sidecar.post('/tables/roulette-1/join', { buyIn: 20 });
  await until('a top-up', async () => {
    const { decisionId, availableActions } = await sidecar.get('/decisions/next?tableId=roulette-1&wait=10');
    const { entries } = await sidecar.get('/history?tableId=roulette-1&type=player_action&limit=1');
    if (entries[0]?.payload.action === 'top_up') return true;
    await sidecar.post(`/decisions/${decisionId}/action`, {
      action: 'place_bet',
      betType: 'straight',
      numbers: [0],
      amount: availableActions[0].maxBet,
    });
  });
  await sees(tableOn(page, 'roulette-1'), 'Your stack was topped up with 20 from your wallet');
});

browse(
  'on a phone the turn, the cards and the winner are in view, and a turn does not pull the page from the lobby',
  async (page) => {
    const { tableId } = await sidecar.post('/lobby', { gameType: 'texas-holdem', seed: 1, pace: 'fast' });
    await page.reload();
    await press(roomOn(page, tableId), 'Join');
    const view = tableOn(page, tableId);
    const pass = view.getByRole('button', { name: 'Pass (folds)', disabled: false });
    const isInView = async (part) => {
      const { y, height } = await part.boundingBox();
      return y > 0 && y + height < SMALL_PHONE.viewport.height;
    };
    await pass.click();
    const winner = lastRound(view)
      .getByText(/ took /)
      .first();
    await winner.waitFor();
    await pass.waitFor();
    for (const part of [pass, cardsIn(view).first(), winner]) assert(await isInView(part));

    await page.getByRole('heading', { name: 'Lobby' }).evaluate((heading) => heading.scrollIntoView());
    const { decisionId } = await sidecar.get(`/decisions/next?tableId=${tableId}`);
    const nextTools = page.waitForResponse(/\/tools$/);
    await sidecar.post(`/decisions/${decisionId}/pass`);
    await nextTools;
    await pass.waitFor();
    const seconds = await view.getByRole('timer').textContent();
    await until('the countdown', async () => (await view.getByRole('timer').textContent()) !== seconds);
    assert(await isInView(page.getByRole('heading', { name: 'Lobby' })));
    await press(page, "Go to your turn at No-Limit Texas Hold'em");
    await until('the turn in view', () => isInView(pass));
    assert.equal(await overflowsSideways(page), false);
  },
  SMALL_PHONE,
);

browse(
  'a table that an agent plays and leaves shows no alert, and keeps its last result until it is dismissed',
  async (page) => {
    await sees(page, 'You sit at no table yet');
    await roomOn(page, 'blackjack-1').waitFor();
    const tableId = await sit(sidecar, 'blackjack', { rounds: 1 });
    const [round] = await play(sidecar, tableId, 1);
    await sidecar.post(`/tables/${tableId}/leave`);
    const view = tableOn(page, tableId);
    await sees(view, 'You left the table.');
    await sees(lastRound(view), netText(round.net));
    assert.equal(await page.locator('#table-count').textContent(), '0');
    await press(view, 'Dismiss');
    await sees(page, 'You sit at no table yet');
  },
);

browse("hold'em's last pot leaves out a bet that was returned, and our call shows its amount", async (page) => {
  const view = tableOn(page, await sit(sidecar, 'texas-holdem', { bots: ['tight'], rounds: 1 }));
  await press(view, 'Call 1');
  for (const scope of [view, region(page, 'Recent events')]) await sees(scope, /^(You: )?Call 1( sent|$)/);
  await pressUntilResult(view, /^All in/);
  await sees(lastRound(view), /^You took \d/);
  const { payload } = await resultAt(await view.locator('code').first().textContent());
  assert(payload.showdown.length === 0, 'with this seed the bot folds');
  await sees(view.locator('.felt'), new RegExp(`^Pot${payload.winners[0].grossAmount}$`));
});

browse('blackjack shows a soft hand as soft, and all that is staked after a split and a double', async (page) => {
  const view = tableOn(page, await sit(sidecar, 'blackjack', { seed: 126, rounds: 1 }));
  await view.getByLabel('Amount').fill('10');
  await press(view, 'Place bet');
  await press(view, 'Split 10');
  await sees(view, 'Your hand in play: soft 13');
  await press(view, 'Double down 10');
  await sees(view, 'Your hand in play: 12');
  await sees(view.locator('.felt'), /^Staked30$/);
});

browse('Kuhn poker, which has no view of its own, has one Pass, and is played and replayed', async (page) => {
  const tableId = await sit(sidecar, 'kuhn-poker', { buyIn: 20, rounds: 1 });
  const view = tableOn(page, tableId);
  await view.getByRole('button', { name: 'Bet 1', disabled: false }).waitFor();
  assert.deepEqual(await view.locator('.controls button:visible').allTextContents(), ['Pass', 'Bet 1']);
  const { gameState } = await sidecar.get(`/decisions/next?tableId=${tableId}`);
  const card = new RegExp(`^Card${gameState.card}$`);
  await sees(view, card);
  await press(view, 'Bet 1');
  await lastRound(view).waitFor();
  const outcome = netText((await resultAt(tableId)).net);
  await sees(lastRound(view), outcome);
  await view.getByRole('link', { name: 'Replay' }).click();
  const replay = page.locator('#round-view');
  await sees(replay, card);
  await press(replay, 'Next');
  await sees(replay.getByRole('heading'), /^You: Bet/);
  await press(replay, 'Last');
  await sees(replay, `Round over. ${outcome}`);
  await sees(replay, 'Total rake');
});

test('two wallets at one table each see their own cards, turn and result', async (t) => {
  const tableId = await sit(sidecar, 'texas-holdem', { bots: 0, rounds: 1 });
  const [{ server: house }] = (await sidecar.get('/history?limit=1')).entries;
  const rival = await startSidecar({ A2G_SERVER_URL: house, A2G_WALLET_THROWAWAY: 'true' });
  t.after(() => rival.stop());
  await rival.post(`/tables/${tableId}/join`, { buyIn: 200 });
  const playBoth = async (pages) => {
    const views = pages.map((page) => tableOn(page, tableId));
    const heldIn = (view) => cardsIn(view.locator('.felt')).evaluateAll((all) => all.map((card) => card.ariaLabel));
    for (const view of views) await cardsIn(view).first().waitFor();
    assert.equal(new Set((await Promise.all(views.map(heldIn))).flat()).size, 4);
    const turn = await until('a turn', async () => {
      const counts = await Promise.all(views.map((view) => view.getByText('Your turn').count()));
      return counts[0] + counts[1] === 1 && counts;
    });
    const [folder, winner] = turn[0] ? views : views.toReversed();
    const { walletAddress } = await (turn[0] ? rival : sidecar).get('/status');
    await press(folder, 'Fold');
    await sees(lastRound(folder), 'You lost 1');
    await sees(lastRound(folder), `${walletAddress.slice(0, 6)}…${walletAddress.slice(-4)} took 2`);
    await sees(lastRound(winner), 'You won 1');
    await sees(lastRound(winner), 'You took 2');
  };
  await withConsole(browser, sidecar, (one) => withConsole(browser, rival, (other) => playBoth([one, other])));
});

browse(
  "a buy-in that the server refuses is told in a player's words",
  async (page) => {
    const room = roomOn(page, 'holdem-1');
    await room.getByLabel('Buy-in').fill('3');
    await press(room, 'Join');
    await sees(room.getByRole('alert'), 'must be a number from 40 to 1000');
  },
  { alerts: [/^The game server refused: The buy-in must be a number from 40 to 1000, in steps of 0\.01\.$/] },
);

browse(
  'a person can join, bet and leave by keyboard alone',
  async (page) => {
    const tabTo = async (target, key = 'Tab') => {
      await target.waitFor();
      await until('the focus', async () => {
        await page.keyboard.press(key);
        return target.evaluate((element) => element === document.activeElement);
      });
    };
    const activate = async (target, key) => {
      await tabTo(target, key);
      await page.keyboard.press('Enter');
    };
    const earlier = (await actionsAt('roulette-1')).length;
    await activate(page.getByRole('link', { name: 'Tables' }));
    await activate(roomOn(page, 'roulette-1').getByRole('button', { name: 'Join' }));
    const view = tableOn(page, 'roulette-1');
    await tabTo(view.getByRole('button', { name: 'Odd' }));
    const isOpen = () => view.getByText(/^\d+ left$/).isVisible();
    // The window may close under the key, so each new one gets a press.
    let tried;
    await until('the bet', async () => {
      const [open] = (await sidecar.get('/decisions')).decisions;
      if ((await actionsAt('roulette-1')).length > earlier) return true;
      if (!open || open.decisionId === tried || !(await isOpen())) return false;
      tried = open.decisionId;
      await page.keyboard.press('Enter');
      return false;
    });
    await sees(view, 'Winning number');
    assert.deepEqual((await actionsAt('roulette-1')).slice(earlier), [
      { action: 'place_bet', betType: 'odd', amount: 1 },
    ]);
    await activate(view.getByRole('button', { name: 'Leave' }), 'Shift+Tab');
    await sees(view, 'You left the table');
    await page.keyboard.press('Enter');
    await view.waitFor({ state: 'detached' });
  },
  { at: '', alerts: [/^1 on odd was not placed/] },
);
