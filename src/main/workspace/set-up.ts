// Whether a worktree has been set up for the files that it holds. That is paid once, and outlasts the run.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { covers, status } from '../system/git/status';
import { type Seat, seatOf, setupPlaces, type TaskContext, workCheckout } from './places';
import { readRecord, writeRecord } from './records';
import { detectSetup, type Setup } from './setup';

interface SetupRecord {
  /** Absent while it is incomplete or out of date. */
  key?: string;
  /** The paths that set-up made. */
  made: string[];
}

const recordPath = ({ home }: Seat): string => join(home, 'setup.json');

function recordOf(seat: Seat): SetupRecord {
  return readRecord(recordPath(seat)) ?? { made: [] };
}

export function madeBySetup(seat: Seat): string[] {
  return recordOf(seat).made;
}

function setupFor(context: TaskContext): Setup {
  return detectSetup(setupPlaces(context), context.env, context.state.settings.setupCommand);
}

function isWhole(seat: Seat): boolean {
  return madeBySetup(seat).every((path) => existsSync(join(seat.root, path)));
}

/** The command that has to run before the worktree can be used, if any. */
export function setupDue(context: TaskContext): string | undefined {
  const [seat, { command, key }] = [seatOf(context), setupFor(context)];
  return command && !(recordOf(seat).key === key && isWhole(seat)) ? command : undefined;
}

/** Set-up has built the project itself, as a `prepare` script does, so what it made holds for those sources alone. */
export function setupBuilds(context: TaskContext): string | undefined {
  const isBuilt = madeBySetup(seatOf(context)).some((path) => /(^|\/)(dist|build|lib|out)\/$/.test(path));
  return (isBuilt && setupFor(context).command) || undefined;
}

/** After a try, the same only if the agent has deleted what set-up made. If it changed the dependencies, the next task pays. */
export function setupAfterTry(context: TaskContext): string | undefined {
  const seat = seatOf(context);
  const { key, made } = recordOf(seat);
  if (key && key !== setupFor(context).key) writeRecord<SetupRecord>(recordPath(seat), { made });
  return isWhole(seat) ? undefined : setupDue(context);
}

/** Notes what `install` makes. It counts as done only if that answers true. */
export async function settingUp(context: TaskContext, install: (setup: Setup) => Promise<boolean>): Promise<void> {
  const [seat, setup] = [seatOf(context), setupFor(context)];
  const unversioned = async (): Promise<string[]> => {
    const { dirty, ignored } = await status(workCheckout(context), 'folders');
    return [...ignored, ...dirty.filter((each) => each.isUntracked).map(({ path }) => path)];
  };
  const { made: earlier } = recordOf(seat);
  writeRecord<SetupRecord>(recordPath(seat), { made: earlier });
  const [wasThere, wasMade] = [new Set(await unversioned()), covers(earlier)];
  const isDone = await install(setup);
  const made = (await unversioned()).filter(
    (path) => (wasMade(path) || !wasThere.has(path)) && !path.includes('__pycache__'),
  );
  writeRecord<SetupRecord>(recordPath(seat), { key: isDone ? setup.key : undefined, made });
  rmSync(join(seat.home, 'size.json'), { force: true });
}
