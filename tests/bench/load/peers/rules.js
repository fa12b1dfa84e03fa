// Six-player Dixit with reshuffling, for the peers to serve. A move names a card by its position,
// so that the driver need not decode their state. Each returns false if it is not allowed.
const [PLAYERS, HAND] = [6, 6];
const blank = () => Array(PLAYERS).fill(null);

export function deal(shuffle) {
  const pile = shuffle(Array.from({ length: 84 }, (_, card) => card));
  const hands = blank().map(() => pile.splice(0, HAND));
  const round = { round: 1, phase: "clue", teller: 0, clue: "", table: [] };
  return {
    ...round,
    pile,
    hands,
    discards: [],
    played: blank(),
    votes: blank(),
    scores: blank().fill(0),
    last: null,
  };
}

function layDown(game, seat, position) {
  if (game.played[seat] !== null || game.hands[seat][position] === undefined) return false;
  [game.played[seat]] = game.hands[seat].splice(position, 1);
  return true;
}

export function clue(game, seat, _shuffle, position, text) {
  if (game.phase !== "clue" || seat !== game.teller || !layDown(game, seat, position)) return false;
  Object.assign(game, { clue: text, phase: "play" });
  return true;
}

export function play(game, seat, shuffle, position) {
  if (game.phase !== "play" || !layDown(game, seat, position)) return false;
  if (!game.played.includes(null))
    Object.assign(game, { table: shuffle([...game.played]), phase: "vote" });
  return true;
}

export function vote(game, seat, shuffle, position) {
  const card = game.table.filter((other) => other !== game.played[seat])[position];
  if (seat === game.teller || game.votes[seat] !== null || card === undefined) return false;
  game.votes[seat] = card;
  if (game.votes.filter((cast) => cast !== null).length === PLAYERS - 1) score(game, shuffle);
  return true;
}

function score(game, shuffle) {
  const { played, votes, scores, teller } = game;
  const finders = votes.filter((card) => card === played[teller]).length;
  const some = finders > 0 && finders < PLAYERS - 1;
  if (some) scores[teller] += 3;
  votes.forEach((card, seat) => {
    if (card === null) return;
    if (!some) scores[seat] += 2;
    if (card !== played[teller]) scores[played.indexOf(card)] += 1;
    else if (some) scores[seat] += 3;
  });
  game.discards.push(...game.table);
  if (game.pile.length < PLAYERS) game.pile = shuffle([...game.pile, ...game.discards.splice(0)]);
  for (const hand of game.hands) hand.push(game.pile.pop());
  Object.assign(game, { round: game.round + 1, phase: "clue", teller: (teller + 1) % PLAYERS });
  Object.assign(game, {
    last: { played, votes },
    played: blank(),
    votes: blank(),
    table: [],
    clue: "",
  });
}

export const hasMoved = (game, seat) =>
  (game.phase === "vote" ? game.votes : game.played)[seat] !== null;
