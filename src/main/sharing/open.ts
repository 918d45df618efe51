import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, renameSync, statSync, utimesSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import * as z from 'zod';
import type { RunRef } from '../../core/api/desktop';
import { EXTENSIONS } from '../../core/formats/shared-files';
import { Problem } from '../../core/problem';
import { fold } from '../../core/run/apply';
import type { RunEvent } from '../../core/run/events';
import { type RunSummary, summarise } from '../../core/run/summary';
import { Journal, JournalReader, journalPath } from '../engine/journal';
import { replaysProject } from '../runs/replays';
import { RunStore } from '../runs/store';
import { causeOf, readBytes, stampOf } from '../system/files';
import { makePrivateFolder } from '../system/private-files';
import { adoptCast } from './cast-run';
import { RUN_FILE_LIMITS } from './run-file';

const time = z.number().min(0).max(8e15);
/** Home lists these, and must not be brought down by a file. */
const listable = z.object({
  title: z.string(),
  flow: z.string(),
  status: z.string(),
  startedAt: time,
  elapsedMs: time,
});

/** Keeps a copy of an exported run or an asciicast. A file that is opened again finds its copy. */
export async function openReplay(home: string, file: string): Promise<RunRef> {
  const project = replaysProject(home);
  let staged: string | undefined;
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Problem('it is not a file');
    if (stats.size > RUN_FILE_LIMITS.bytes) throw new Problem('it is larger than the limit of 4 GB');
    const ref = { project, run: createHash('sha256').update(file).update(stampOf(file)).digest('hex').slice(0, 20) };
    const folder = new RunStore(home, project).folderOf(ref.run);
    if (!existsSync(folder)) {
      makePrivateFolder(dirname(folder));
      staged = mkdtempSync(join(dirname(folder), '..', '.opening-'));
      const isRun = extname(file).toLowerCase() === `.${EXTENSIONS.run}` || readBytes(file, 0, 2).toString() === 'PK';
      if (isRun) await (await import('./unpack')).unpack(file, staged);
      Journal.create(staged, isRun ? rehomed(staged, ref) : await adoptCast(home, file, staged, ref));
      if (!existsSync(folder)) renameSync(staged, folder);
    }
    utimesSync(journalPath(folder), new Date(), new Date());
    return ref;
  } catch (error) {
    throw new Problem(`Cannot open ${basename(file)}: ${causeOf(error)}.`);
  } finally {
    if (staged) await rm(staged, { recursive: true, force: true });
  }
}

export function openedReplays(home: string): RunSummary[] {
  const runs = new RunStore(home, replaysProject(home));
  const openedAt = ({ id }: RunSummary): number => statSync(journalPath(runs.folderOf(id))).mtimeMs;
  return runs.list().runs.sort((a, b) => openedAt(b) - openedAt(a));
}

/** The unpacked journal, with every place that it names replaced by the replays' own. */
function rehomed(folder: string, { project, run }: RunRef): RunEvent[] {
  try {
    const events = new JournalReader(folder).next().map((event): RunEvent => {
      time.parse(event.at);
      switch (event.type) {
        case 'run-started': {
          const repository = event.spec.repository && { ...event.spec.repository, root: project, gitDir: undefined };
          const flow = { ...event.spec.flow, folder: undefined };
          return { ...event, spec: { ...event.spec, id: run, project, repository, flow } };
        }
        case 'run-resumed': {
          const { flow, overrides } = event.spec ?? {};
          return {
            ...event,
            spec: { ...(flow && { flow: { ...flow, folder: undefined } }), ...(overrides && { overrides }) },
          };
        }
        default:
          return event;
      }
    });
    listable.parse(summarise(fold(events)));
    return events;
  } catch {
    throw new Problem('its record of the run is damaged, or comes from a newer Ralph Studio');
  }
}
