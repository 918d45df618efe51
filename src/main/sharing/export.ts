import { createWriteStream, existsSync, readFileSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import type { Inputs } from '../../core/api/contract';
import type { Exported } from '../../core/api/sharing';
import { Masker } from '../../core/formats/masker';
import { reportOf } from '../../core/formats/report';
import { EXTENSIONS, type ExportKind } from '../../core/formats/shared-files';
import { messageOf, Problem } from '../../core/problem';
import { fold } from '../../core/run/apply';
import type { RunEvent } from '../../core/run/events';
import { interrupt } from '../../core/run/resume';
import { hasRecording, openRecording } from '../engine/cast';
import { jobFolder, promptPath } from '../engine/context';
import { JOURNAL_HEADER, JournalReader } from '../engine/journal';
import { tryDiff } from '../engine/replay/try-diff';
import { isReplays } from '../runs/replays';
import { RunStore } from '../runs/store';
import { causeOf } from '../system/files';
import { diffOf } from '../workspace/changes';
import { asVersion3 } from './casts';
import { readDiff } from './diffs';
import { diffEntry, JOURNAL_ENTRY, MANIFEST, RUN_FILE_LIMITS, tryDiffEntry } from './run-file';
import { type SecretPlaces, secretsForSharing } from './shared-secrets';

type ExportRequest = Inputs['sharing']['export'];

interface Source extends SecretPlaces {
  project: string;
  runFolder: string;
  /** Read once, so that all parts of the export agree about a run that is still going. */
  events: RunEvent[];
  masker: Masker;
  notices: string[];
}

type Content = () => AsyncIterable<string> | string[];

/** Writes the file whole or not at all. `token` is the REST server's. */
export async function exportRun(places: SecretPlaces, request: ExportRequest, token: string): Promise<Exported> {
  const { project, run, kind, session = 1 } = request;
  const runs = new RunStore(places.home, project);
  const runFolder = runs.locate(run);
  const events = new JournalReader(runFolder).next();
  const masker = new Masker([token, ...secretsForSharing(places, project, fold(events))]);
  const source: Source = { ...places, project, runFolder, events, masker, notices: [] };
  const contents: Record<ExportKind, () => AsyncIterable<string | Buffer> | string[]> = {
    run: () => pack(source),
    session: () => castOf(source, session),
    report: () => {
      // Masked first, because escaping for Markdown would hide a secret from the masker.
      const state = fold(JSON.parse(masker.json(events)));
      return [reportOf(runs.isLive(run) ? state : interrupt(state))];
    },
  };

  const extension = `.${EXTENSIONS[kind]}`;
  const file = request.file.toLowerCase().endsWith(extension) ? request.file : request.file + extension;
  const partial = `${file}.partial`;
  try {
    if (file !== request.file && existsSync(file)) throw new Error('it exists already. Choose another name');
    await pipeline(Readable.from(contents[kind]()), createWriteStream(partial));
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    throw new Problem(`Cannot export to ${file}: ${causeOf(error)}.`);
  }
  return { file, masked: masker.count, notices: source.notices };
}

function castOf({ runFolder, masker }: Source, session: number): AsyncIterable<string> {
  const folder = jobFolder(runFolder, session);
  if (!hasRecording(folder)) throw new Error(`terminal ${session} has no recording`);
  return asVersion3(openRecording(folder), { masker });
}

async function* pack(source: Source): AsyncGenerator<Buffer> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  let bytes = 0;
  async function* counted(content: Content): AsyncGenerator<Buffer> {
    for await (const text of content()) {
      const piece = Buffer.from(text);
      bytes += piece.length;
      if (bytes > RUN_FILE_LIMITS.bytes)
        throw new Error('the run holds more than 4 GB. Export single terminals instead');
      yield piece;
    }
  }

  zip.on('error', fail);
  for (const [name, content] of await entriesOf(source)) {
    zip.addReadStreamLazy(name, { compressionLevel: 1 }, (give) =>
      give(null, Readable.from(counted(content), { objectMode: false }).on('error', fail)),
    );
  }
  zip.end();
  yield* output;
}

async function entriesOf(source: Source): Promise<Map<string, Content>> {
  const { home, env, project, runFolder, events, masker, notices } = source;
  const { format, version } = MANIFEST;
  const state = fold(events);
  const entries = new Map<string, Content>([
    [MANIFEST.name, () => [JSON.stringify({ format, version })]],
    [JOURNAL_ENTRY, () => [`${JSON.stringify(JOURNAL_HEADER)}\n`, ...events.map((event) => `${masker.json(event)}\n`)]],
  ]);

  const isReplay = isReplays(home, project);
  for (const [position, task] of state.tasks.entries()) {
    if (task.changes.length === 0 && !task.branch && !task.work && !task.takenBack?.length) continue;
    try {
      const diff = isReplay ? readDiff(runFolder, diffEntry(position)) : await diffOf({ state, runFolder, env, task });
      entries.set(diffEntry(position), () => [masker.json(diff)]);
    } catch (error) {
      notices.push(`The changes of "${task.title}" are left out. ${messageOf(error)}`);
    }
  }
  for (const { id } of state.jobs.filter(({ kind }) => kind === 'turn')) {
    try {
      const diff = isReplay
        ? readDiff(runFolder, tryDiffEntry(id))
        : await tryDiff({ state, runFolder, env }, id, events);
      entries.set(tryDiffEntry(id), () => [masker.json(diff)]);
    } catch {
      // Not every try has its files kept, and its task's diff holds what came of it.
    }
  }
  for (const { id } of state.jobs) {
    const folder = jobFolder(runFolder, id);
    if (existsSync(promptPath(folder)))
      entries.set(`sessions/${id}/prompt.md`, () => [masker.text(readFileSync(promptPath(folder), 'utf8'))]);
    if (hasRecording(folder)) entries.set(`sessions/${id}/terminal.cast`, () => castOf(source, id));
  }
  return entries;
}
