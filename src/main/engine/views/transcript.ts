import { stripVTControlCharacters } from 'node:util';
import type { Job } from '../../../core/run/state';
import { jobFolder } from '../context';
import { outputOf } from '../playback';

/** The jobs' output as plain text, each under a heading. */
export async function* transcriptOf(runFolder: string, jobs: Job[]): AsyncGenerator<string> {
  for (const { id, kind, label, tryNumber, status } of jobs) {
    yield `--- ${kind}: ${label} (try ${tryNumber}, ${status}) ---\n`;
    for await (const text of outputOf(jobFolder(runFolder, id)))
      yield stripVTControlCharacters(text).replaceAll('\r\n', '\n');
    yield '\n';
  }
}
