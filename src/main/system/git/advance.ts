// Moves a branch that a person may be working on, with its index and files, as one step.
import { writeFileSync } from 'node:fs';
import { type Checkout, gitScript, withEnv } from './git';
import { gitFolderOf } from './refs';

export interface Advance {
  branch: string;
  from: string;
  to: string;
  /** Other refs that are set to `to` at the same moment. */
  witness?: string;
  follower?: string;
  reason: string;
  /** Snapshots of the files as they are and as they are to be. Absent if the branch is not checked out. */
  files?: { before: string; after: string };
  /** Where files hold uncommitted edits: the index entries that stand for them now, and those that the index is to get. */
  edits?: { before: string; after: string /** A copy of the index that these were worked out from. */; index: string };
}

/** `changed`: the branch, the head or the index is no longer as it was. `in-the-way`: the files are not. */
export type Advanced = 'done' | 'locked' | 'changed' | 'in-the-way';

const RESULTS: Record<number, Advanced> = { 0: 'done', 10: 'locked', 11: 'changed', 12: 'in-the-way' };

// It holds git's own lock on the index throughout, so none of the person's commands sees the step half done. The new
// index is built in that lock file, as git does it. The tip is looked at before any file is: where another run has just
// delivered the same change, turning back would take that out of the files.
const SCRIPT = `dir=$RALPH_GIT; lock=$dir/index.lock
trap 'exit 1' TERM
set -C; true 2>/dev/null >"$lock" || exit 10; set +C
trap 'rm -f "$lock"' EXIT
on_branch() { [ "$(git symbolic-ref -q HEAD)" = "$RALPH_REF" ]; }
move() { printf %s "$RALPH_MOVES" | git update-ref -m "$RALPH_REASON" --stdin; }
if [ -z "$RALPH_BEFORE" ]; then on_branch && exit 11; move || exit 11; exit; fi

on_branch && [ ! -e "$dir/MERGE_HEAD" ] || exit 11
[ "$(git rev-parse -q --verify "$RALPH_REF")" = "$RALPH_FROM" ] || exit 11
cp -p "$dir/index" "$lock" || exit
export GIT_INDEX_FILE="$lock"
if [ "$RALPH_INDEX" ]; then
  cmp -s "$lock" "$RALPH_INDEX" || exit 11
  git update-index -z --index-info <"$RALPH_INDEX.before" || exit
  git update-index -q --ignore-submodules --refresh >/dev/null
fi
turn() { git read-tree -m -u --no-recurse-submodules "$1" "$2"; }
turn "$RALPH_BEFORE" "$RALPH_AFTER" || exit 12
on_branch && move || { turn "$RALPH_AFTER" "$RALPH_BEFORE"; exit 11; }
[ -z "$RALPH_INDEX" ] || git update-index -z --index-info <"$RALPH_INDEX.after"
mv -f "$lock" "$dir/index" && trap - EXIT`;

/** Anything but `done` has changed nothing. */
export async function advance(
  checkout: Checkout,
  { branch, from, to, witness, follower, reason, files, edits }: Advance,
): Promise<{ result: Advanced; output: string }> {
  const ref = `refs/heads/${branch}`;
  if (edits) for (const side of ['before', 'after'] as const) writeFileSync(`${edits.index}.${side}`, edits[side]);
  const moves = [`${ref} ${to} ${from}`, ...[witness, follower].flatMap((other) => (other ? `${other} ${to}` : []))];
  const values = {
    RALPH_GIT: gitFolderOf(checkout),
    RALPH_REF: ref,
    RALPH_FROM: from,
    // Not as input, which a crash could cut short while the script goes on.
    RALPH_MOVES: moves.map((line) => `update ${line}\n`).join(''),
    RALPH_REASON: reason,
    RALPH_BEFORE: files?.before ?? '',
    RALPH_AFTER: files?.after ?? '',
    RALPH_INDEX: edits?.index ?? '',
  };
  const { code, stderr } = await gitScript(withEnv(checkout, values), 'read-tree', SCRIPT, { expect: [10, 11, 12] });
  return { result: RESULTS[code] ?? 'done', output: stderr };
}
