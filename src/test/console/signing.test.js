// A person signs in, with a browser wallet or by pasting.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getBytes, Wallet } from 'ethers';
import { MockServer } from './mock-server.js';
import { press, sees, startBrowser, startSidecar, until, withConsole } from './rig.js';

const owner = Wallet.createRandom();
const stranger = Wallet.createRandom();

/** A test whose `use` must get the sidecar signed in. */
function signsIn(name, use, { challengeLives = [], ...options }) {
  test(name, async (t) => {
    const server = await new MockServer().start();
    server.challengeLives = challengeLives;
    t.after(() => server.stop());
    const browser = await startBrowser();
    t.after(() => browser.close());
    const settings = { A2G_SERVER_URL: server.url, A2G_WALLET_ADDRESS: owner.address };
    const sidecar = await startSidecar(settings, 'AWAITING_SIGNATURE');
    t.after(() => sidecar.stop());
    const signIn = async (page) => {
      await sees(page, `${server.host} wants you to sign in`);
      await use(page, server);
      await sees(page.getByRole('banner'), /^No loss limit$/);
      await sees(page, 'No loss limit is set, so joins are refused');
      assert.equal(await page.locator('#signing').isVisible(), false);
      assert.equal((await sidecar.get('/status')).walletAddress, owner.address);
    };
    await withConsole(browser, sidecar, signIn, options);
  });
}

const provider = { account: stranger, declines: false };

async function injectProvider(page) {
  await page.exposeFunction('askWallet', ({ method, params }) => {
    if (method === 'eth_requestAccounts') return [provider.account.address.toLowerCase()];
    assert.deepEqual([method, params[1]], ['personal_sign', provider.account.address]);
    if (provider.declines) throw new Error('User rejected the request');
    return provider.account.signMessage(getBytes(params[0]));
  });
  await page.addInitScript(() => {
    window.ethereum = { request: (call) => window.askWallet(call) };
  });
}

signsIn(
  'a browser wallet signs, once it has the right account and agrees',
  async (page) => {
    await press(page, 'Sign with browser wallet');
    await sees(page, `Switch your wallet to the account ${owner.address}`);
    Object.assign(provider, { account: owner, declines: true });
    await press(page, 'Sign with browser wallet');
    await sees(page, 'The wallet did not sign: User rejected the request');
    provider.declines = false;
    await press(page, 'Sign with browser wallet');
  },
  { prepare: injectProvider, alerts: [/^Switch your wallet/, /^The wallet did not sign: User rejected/] },
);

signsIn(
  "with no wallet a signature is pasted, and a late one is told from another account's",
  async (page, server) => {
    await until('the second challenge', () => server.challenges.length > 1);
    await sees(page, /Nonce: .*/.exec(server.challenges[1])[0]);
    await press(page, 'Sign with browser wallet');
    await sees(page, 'This browser has no wallet');
    const message = await page.locator('#signing-message').textContent();
    const paste = async (signer, text = message) => {
      await page.getByLabel('Or paste a signature').fill(` ${await signer.signMessage(text)} `);
      await press(page, 'Send signature');
    };
    await page.getByText('How to sign without a browser wallet').click();
    await sees(page, `cast wallet sign --interactive 0x${Buffer.from(message).toString('hex')}`);
    await paste(stranger);
    await sees(page, 'That is not this account’s signature of this message');
    await paste(owner, server.challenges[0]);
    await sees(page, 'The message that you signed has expired');
    await paste(owner);
  },
  {
    challengeLives: [1000],
    alerts: [
      /^Not connected: Nobody signed/,
      /^This browser has no wallet/,
      /^That is not this account/,
      /has expired\./,
    ],
  },
);
