// A simple agent for the practice games, so that the console has play to show.

function choose({ gameType, availableActions }) {
  const offered = availableActions.map((offer) => offer.type);
  if (offered.includes('place_bet')) {
    return { action: 'place_bet', amount: 10, ...(gameType === 'european-roulette' && { betType: 'red' }) };
  }
  return {
    action: ['check', 'call', 'stand', 'all_in'].find((type) => offered.includes(type)),
    $note: 'The price is right',
  };
}

/** Opens a fast table whose deals follow from the seed, and sits down. Resolves to its id. */
export async function sit(sidecar, gameType, { agent, buyIn = 200, ...options } = {}) {
  const { tableId } = await sidecar.post('/lobby', { gameType, seed: 1, pace: 'fast', resetStacks: true, ...options });
  await sidecar.post(`/tables/${tableId}/join`, { buyIn, $agent: agent });
  return tableId;
}

/** Plays until the table has this many rounds in the books, and resolves to them. */
export async function play(sidecar, tableId, count) {
  for (;;) {
    const { rounds } = await sidecar.get(`/rounds?tableId=${tableId}&limit=1000`);
    if (rounds.length >= count) return rounds;
    const decision = await sidecar.get(`/decisions/next?tableId=${tableId}&wait=0.05`);
    if (decision) await sidecar.post(`/decisions/${decision.decisionId}/action`, choose(decision));
  }
}

/** Plays one deal with the same move at every turn, as one side of a comparison. Resolves to the round's id. */
export async function playInArena(sidecar, move, firstDeal, gameType = 'blackjack') {
  const options = { gameType, seed: 1, firstDeal, deals: 1, keep: [`always-${move}`] };
  let reply = await sidecar.post('/arena', options);
  const { arenaId } = reply;
  while (!reply.done) {
    const [{ decisionId, availableActions }] = reply.decisions;
    const isBet = availableActions[0].type === 'place_bet';
    const action = isBet ? { action: 'place_bet', amount: 10 } : { action: move, $note: `I always ${move}` };
    reply = await sidecar.post(`/arena/${arenaId}/step`, { answers: [{ decisionId, action }] });
  }
  return reply.results[0].roundId;
}
