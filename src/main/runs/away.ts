// A run's journal has one writer at a time, also across computers. These records, in the run's folder, say which.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { RunRef } from '../../core/api/desktop';
import type { RunSettings, RunSpec } from '../../core/run/spec';
import { attempt } from '../system/attempt';
import { entriesIn } from '../system/folders';
import { PRIVATE_FILE } from '../system/private-files';
import { readStored, writeStored } from '../system/stored';

const texts = z.record(z.string(), z.string());
const awaySchema = z.object({
  host: z.string(),
  project: z.string(),
  run: z.string(),
  /** Names this stay, so that sending it twice starts it once. */
  sitting: z.string(),
  /** `back`: the journal is this computer's again, and what follows from that is yet to be done. */
  stage: z.enum(['sending', 'there', 'back']),
  /** The claims that hold meanwhile. */
  purposes: z.array(z.string()),
  /** The person's branch, and the run's own refs, as it left them. */
  commit: z.string().optional(),
  refs: texts.default({}),
  /** Digests of the files that went with it. */
  files: texts.default({}),
  /** The project's copy there. */
  there: z.string().optional(),
  /** A window sent it, so a person can type to its agents. */
  isAttended: z.boolean().default(false),
  /** A schedule began it there. */
  isFound: z.boolean().default(false),
  lostAt: z.number().optional(),
  trouble: z.string().optional(),
});
/** On the person's computer, until the run is back. */
export type Away = z.infer<typeof awaySchema>;

const visitSchema = z.object({
  sitting: z.string().optional(),
  isAttended: z.boolean().default(false),
  isReturned: z.boolean().default(false),
});
/** On the other computer, for a run that it was sent or has given back. It starts and tends nothing of such a run. */
type Visit = z.infer<typeof visitSchema>;

/** Takes runs to other computers, and brings them back. */
export interface Courier {
  /** The settings, with what that computer says about agents and the sandbox. */
  settle(spec: RunSpec, host: string): Promise<RunSettings>;
  /** Follows the run until it is back. Resolves once it has arrived there, or has to wait for the connection. */
  attend(ref: RunRef): Promise<void>;
  /** Brings back a run that has halted there. */
  recall(ref: RunRef): Promise<void>;
  /** Resolves once it is back. */
  stop(ref: RunRef): Promise<void>;
}

const awayPath = (runFolder: string): string => join(runFolder, 'away.json');
const visitPath = (runFolder: string): string => join(runFolder, 'visit.json');

export function awayOf(runFolder: string): Away | undefined {
  return existsSync(awayPath(runFolder)) ? attempt(() => readStored(awayPath(runFolder), awaySchema)) : undefined;
}

export function isAway(runFolder: string): boolean {
  const stage = awayOf(runFolder)?.stage;
  return stage === 'sending' || stage === 'there';
}

export function awayIn(runsFolder: string): Away[] {
  return entriesIn(runsFolder).flatMap(({ path }) => awayOf(join(runsFolder, path)) ?? []);
}

export function saveAway(runFolder: string, away: z.input<typeof awaySchema> | undefined): void {
  if (away) writeStored(awayPath(runFolder), away);
  else rmSync(awayPath(runFolder), { force: true });
}

export function visitOf(runFolder: string): Visit | undefined {
  return existsSync(visitPath(runFolder)) ? readStored(visitPath(runFolder), visitSchema) : undefined;
}

export function saveVisit(runFolder: string, visit: z.input<typeof visitSchema>): void {
  writeStored(visitPath(runFolder), visit);
}

/**
 * `owes-adding`: it keeps to its own branch only because it works elsewhere. `wanted-back` and `given-up` are words to
 * the process that follows it.
 */
type Mark = 'owes-adding' | 'wanted-back' | 'given-up';

export function hasMark(runFolder: string, mark: Mark): boolean {
  return existsSync(join(runFolder, mark));
}

export function setMark(runFolder: string, mark: Mark, isSet: boolean): void {
  if (isSet) writeFileSync(join(runFolder, mark), '', PRIVATE_FILE);
  else rmSync(join(runFolder, mark), { force: true });
}

/** Holds the copies of other computers' projects. */
export function checkoutsFolder(home: string): string {
  return join(home, 'checkouts');
}
