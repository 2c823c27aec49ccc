// A person plays each practice game, and watches an agent play.
import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { play, sit } from './agent.js';
import {
  leaveAll,
  overflowsSideways,
  PHONE,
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

let sidecar;
let browser;

before(async () => {
  browser = await startBrowser();
  sidecar = await startSidecar({ A2G_PRACTICE_SEED: '7', A2G_PRACTICE_PACE: 'fast' });
});
after(() => Promise.all([browser?.close(), sidecar?.stop()]));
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
    await sees(tableOn(page, tableId), /Place bet 10 sent after/);
    await sees(tableOn(page, tableId), 'steady');
  }
});

browse('a roulette bet has only its own fields, and typing outlasts the next window', async (page) => {
  const tableId = await sit(sidecar, 'european-roulette');
  const view = tableOn(page, tableId);
  const fields = async (betType) => {
    await view.getByLabel('Bet type').selectOption({ label: betType });
    return (await view.locator('label:visible').allInnerTexts()).map((text) => text.match(/^\w+/)[0]);
  };
  assert.deepEqual(await fields('red'), ['Amount', 'Bet']);
  assert.deepEqual(await fields('dozen'), ['Amount', 'Bet', 'Dozen']);
  assert.deepEqual(await fields('split'), ['Amount', 'Bet', 'Numbers']);
  await view.getByLabel('Numbers').fill('1,');
  await play(sidecar, tableId, 1);
  await sees(view, 'Winning number');
  await view.getByRole('button', { name: 'Place bet', disabled: false }).waitFor();
  await page.keyboard.type(' 2\n');
  const bet = await until('the bet', async () => (await actionsAt(tableId)).find(({ betType }) => betType === 'split'));
  assert.deepEqual(bet, {
    action: 'place_bet',
    betType: 'split',
    amount: 1,
    numbers: [1, 2],
  });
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
  'on a phone the turn and the cards come into view',
  async (page) => {
    await press(roomOn(page, 'holdem-1'), 'Join');
    const view = tableOn(page, 'holdem-1');
    const pass = view.getByRole('button', { name: 'Pass (folds)', disabled: false });
    const isInView = async (part) => {
      const { y, height } = await part.boundingBox();
      return y > 0 && y + height < PHONE.viewport.height;
    };
    await pass.waitFor();
    // The page scrolls to a turn once, in the frame after its buttons come. The countdown shows that frame has passed.
    const seconds = await view.getByRole('timer').textContent();
    await until('the countdown', async () => (await view.getByRole('timer').textContent()) !== seconds);
    assert(await isInView(pass));
    assert(await isInView(cardsIn(view).first()));
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await press(page, "Go to your turn at No-Limit Texas Hold'em");
    await until('the turn in view', () => isInView(pass));
    assert.equal(await overflowsSideways(page), false);
  },
  PHONE,
);

browse(
  'a person can join, bet and leave by keyboard alone',
  async (page) => {
    const tabTo = async (target) => {
      await target.waitFor();
      await until('the focus', async () => {
        await page.keyboard.press('Tab');
        return target.evaluate((element) => element === document.activeElement);
      });
    };
    const activate = async (target) => {
      await tabTo(target);
      await page.keyboard.press('Enter');
    };
    const earlier = (await actionsAt('roulette-1')).length;
    await activate(page.getByRole('link', { name: 'Tables' }));
    await activate(roomOn(page, 'roulette-1').getByRole('button', { name: 'Join' }));
    const view = tableOn(page, 'roulette-1');
    await tabTo(view.getByLabel('Bet type'));
    await page.keyboard.type('odd');
    const place = view.getByRole('button', { name: 'Place bet', disabled: false });
    await tabTo(place);
    // The window may close under the key, so each new one gets a press.
    let tried;
    await until('the bet', async () => {
      const [open] = (await sidecar.get('/decisions')).decisions;
      if ((await actionsAt('roulette-1')).length > earlier) return true;
      if (!open || open.decisionId === tried || !(await place.isVisible())) return false;
      tried = open.decisionId;
      await page.keyboard.press('Enter');
      return false;
    });
    await sees(view, 'Winning number');
    assert.deepEqual((await actionsAt('roulette-1')).slice(earlier), [
      { action: 'place_bet', betType: 'odd', amount: 1 },
    ]);
    await activate(view.getByRole('button', { name: 'Leave' }));
    await view.waitFor({ state: 'detached' });
  },
  { at: '' },
);
