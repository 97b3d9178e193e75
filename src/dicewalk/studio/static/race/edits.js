// Changes to a board's data, which has a board file's keys. The library checks what comes of them.

export const jumpFrom = (board, square) => board.jumps?.find(([from]) => from === square);
export const jumpTo = (board, square) => board.jumps?.find(([, to]) => to === square);
export const jumpName = ([from, to]) => `${to > from ? "ladder" : "snake"} from ${from} to ${to}`;

/** Put `jump` on the board, in place of the one that starts on `moved`, if that is given. */
export function placeJump(board, jump, moved) {
  board.jumps = [...(board.jumps ?? []).filter(([from]) => from !== moved), jump];
}

function clearEffects(board, gone) {
  board.miss_turn = board.miss_turn?.filter(([square]) => !gone(square));
  board.effects = board.effects
    ?.map((effect) => ({ ...effect, squares: effect.squares.filter((square) => !gone(square)) }))
    .filter((effect) => effect.squares.length);
}

/** Remove what starts on a square or, if nothing does, any jump that ends there. */
export function erase(board, square) {
  const marked = [
    ...(board.effects ?? []).flatMap((effect) => effect.squares),
    ...(board.miss_turn ?? []).map(([each]) => each),
    ...(board.safe ?? []),
  ].includes(square);
  const jump = jumpFrom(board, square) ?? (marked ? null : jumpTo(board, square));
  board.jumps = board.jumps?.filter((each) => each !== jump);
  board.safe = board.safe?.filter((each) => each !== square);
  clearEffects(board, (each) => each === square);
}

const spelling = ({ squares: _, ...keys }) => JSON.stringify(Object.entries(keys).sort());

/** Give a square this effect in place of any other, or take it away if it is there already. */
export function toggleEffect(board, square, action) {
  const alike = (effect) => spelling(effect) === spelling(action);
  const had = board.effects?.some((effect) => alike(effect) && effect.squares.includes(square));
  clearEffects(board, (each) => each === square);
  if (had) return;
  board.effects ??= [];
  const entry = board.effects.find(alike);
  if (entry) entry.squares = [...entry.squares, square].sort((a, b) => a - b);
  else board.effects.push({ squares: [square], ...action });
}

export function toggleSafe(board, square) {
  const safe = new Set(board.safe);
  if (!safe.delete(square)) safe.add(square);
  board.safe = [...safe];
}

/** Change the size, less whatever no longer fits. Returns whether anything was lost. */
export function resize(board, size) {
  const before = JSON.stringify({ ...board, size });
  const fits = (square) => square <= size;
  board.size = size;
  if (!fits(board.goal)) board.goal = undefined;
  const free = (square) => fits(square) && square !== (board.goal ?? size);
  board.jumps = board.jumps?.filter(([from, to]) => free(from) && fits(to));
  board.effects = board.effects?.filter((effect) => fits(effect.go_to ?? 0));
  board.safe = board.safe?.filter(fits);
  clearEffects(board, (square) => !free(square));
  return JSON.stringify(board) !== before;
}
