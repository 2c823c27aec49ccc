// How far luck could explain a report's sums.

const ALPHA = 0.05;
/** Below this, the sample's own error is too rough to judge by. */
const FEW_ROUNDS = 30;
/** Rounds that all went one way hide the size of the other. A fair bet at 35 to 1 loses this often in a row 1 time in 70. */
const FEW_ONE_SIDED_ROUNDS = 150;
/** These two are as in the Python client's `--until-decided`. */
const UNSEEN_TIMES = 3;
const MIXTURE_ROUNDS = 200;

/**
 * Half of a 95% interval for the net a round, or null if the rounds are too few. It holds for that many `rivals` together.
 *
 * The page is looked at after every round, and a plain interval would then be wrong far more often than 1 time in 20.
 * So this is a confidence sequence (Waudby-Smith and others, "Time-uniform central limit theory"), whose variance also
 * allows for one large win and one large loss that have not come yet.
 */
export function margin({ rounds, standardError, largestWin, largestLoss }, rivals = 1) {
  if (rounds < (largestWin > 0 && largestLoss > 0 ? FEW_ROUNDS : FEW_ONE_SIDED_ROUNDS)) return null;
  const unseen = UNSEEN_TIMES * Math.max(largestWin, largestLoss);
  const squares = standardError ** 2 * rounds * (rounds - 1) + 2 * unseen ** 2;
  const growth = 1 + rounds / MIXTURE_ROUNDS;
  return Math.sqrt(squares * (1 + MIXTURE_ROUNDS / rounds) * Math.log(growth * (rivals / ALPHA) ** 2)) / rounds;
}

/** `{best, rival, isClear}`, where the rival is the one that could most easily be better. Null with fewer than two. */
export function lead(groups) {
  const judged = groups.filter((sums) => sums.key !== null && margin(sums) !== null);
  if (judged.length < 2) return null;
  const bound = (sums, side) => Number(sums.netPerRound) + side * margin(sums, judged.length);
  const [best, ...others] = judged.toSorted((one, other) => other.netPerRound - one.netPerRound);
  const [rival] = others.toSorted((one, other) => bound(other, 1) - bound(one, 1));
  return { best, rival, isClear: bound(best, -1) > bound(rival, 1) };
}
