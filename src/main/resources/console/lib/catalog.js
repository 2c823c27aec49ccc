// The server's games: their names and their specs.
import { get, path } from './api.js';
import { clip, label } from './words.js';

let names = new Map();

export const gameTypes = () => [...names.keys()];
export const gameName = (gameType) => clip(names.get(gameType) ?? label(gameType ?? 'Unknown game'));
export const loadSpec = (gameType, options) => get(path`/games/${gameType}`, options);

/** Asks the server only when one of these games is new to us. Until it answers, a game goes by its type. */
export async function learnGames(types) {
  if (names.size > 0 && types.every((gameType) => names.has(gameType))) return;
  const reply = await get('/games').catch(() => null);
  if (!reply) return;
  const listed = reply.games.map((game) => [game.gameType, game.name]);
  names = new Map([...names, ...types.map((gameType) => [gameType, null]), ...listed]);
}
