// What is remembered of a project's issues, in the data folder: a file for what was read, and one for what was told.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { safeName } from '../../../core/flow/names';
import { ISSUE_STATES } from '../../../core/run/issues/standing';
import { projectHome } from '../../projects/project';
import { tokenOf, withLock } from '../../system/lock';
import { readStored, writeStored } from '../../system/stored';

const readSchema = z.object({
  /** The issue as the list had it, when that was first seen so, and when the rest was last asked for. */
  stamp: z.string(),
  seenAt: z.number(),
  readAt: z.number(),
  vouching: z.object({ login: z.string(), event: z.number(), isOutdated: z.boolean().optional() }),
  /** Absent unless somebody who may write has chosen it. */
  taken: z
    .object({
      title: z.string(),
      body: z.string(),
      comments: z.string(),
      blockers: z.array(
        z.object({ id: z.string().optional(), reference: z.string(), state: z.enum(['open', 'closed', 'missing']) }),
      ),
    })
    .optional(),
});
export type ReadRecord = z.infer<typeof readSchema>;

const toldSchema = z.object({
  /** See `IssueLink`. */
  opening: z.int().default(0),
  /** The state that we left it in. */
  shown: z.enum(ISSUE_STATES).optional(),
  /** What it was last told since it was opened. `isFinal`: taking the state off then opens it again. */
  told: z.object({ digest: z.string(), isFinal: z.boolean(), wasClosed: z.boolean() }).optional(),
});
export type ToldRecord = z.infer<typeof toldSchema>;

const folderOf = (home: string, project: string): string => join(projectHome(home, project), 'issues');

export function hasIssueRecords(home: string, project: string): boolean {
  return existsSync(folderOf(home, project));
}

export class IssueRecords {
  private readonly folder: string;

  constructor(home: string, project: string, place: string) {
    this.folder = join(folderOf(home, project), tokenOf(place));
  }

  /** Reading and telling take turns, or a state that is being set would look like one that was taken off. */
  locked<T>(work: () => Promise<T>): Promise<T> {
    return withLock(join(this.folder, 'lock'), 'issues', work);
  }

  /** Each `source` has its own, since each label has its own labeller. */
  read(source: string, id: string): ReadRecord | undefined {
    const path = this.path(tokenOf(source), id);
    return existsSync(path) ? readStored(path, readSchema) : undefined;
  }

  keepRead(source: string, id: string, record: ReadRecord): void {
    writeStored(this.path(tokenOf(source), id), record);
  }

  told(id: string): ToldRecord {
    return readStored(this.path('told', id), toldSchema);
  }

  keepTold(id: string, record: ToldRecord): ToldRecord {
    writeStored(this.path('told', id), record);
    return record;
  }

  /** What earlier runs did for it no longer counts. `shown` is the state of ours that it still has. */
  reopen(id: string, shown?: ToldRecord['shown']): ToldRecord {
    return this.keepTold(id, { opening: this.told(id).opening + 1, shown });
  }

  private path(folder: string, id: string): string {
    return join(this.folder, folder, `${safeName(id)}.json`);
  }
}
