// A job's recording as it arrives from a worker, in the file that a job here would write.
import { closeSync, writeFileSync } from 'node:fs';
import { isMapping } from '../../core/formats/mappings';
import { jsonIn } from '../../core/formats/text';
import { eventsIn } from '../engine/cast';
import { jobFolder, type StepContext } from '../engine/context';
import { castPath } from '../engine/recorder';
import { seal } from '../engine/replay/stored-index';
import { makePrivateFolder, openPrivate } from '../system/private-files';

/** A try's may come as several, those of its set-up first. They become one, with the first header and the last exit. */
export class RelayedRecording {
  readonly folder: string;
  private file?: number;
  private exit?: string;

  constructor(
    private readonly context: StepContext,
    job: number,
  ) {
    this.folder = jobFolder(context.runFolder, job);
    makePrivateFolder(this.folder);
  }

  add(lines: string): void {
    let kept = '';
    for (const line of lines.split('\n')) {
      const [event] = eventsIn(line);
      if (event?.[1] === 'x') this.exit = `${line}\n`;
      else if (event) {
        this.exit = undefined;
        kept += `${line}\n`;
        if (event[1] === 'o') this.context.echo?.(event[2]);
      } else if (this.file === undefined && isMapping(jsonIn(line))) {
        this.file = openPrivate(castPath(this.folder), 'w');
        kept = `${line}\n`;
      }
    }
    if (this.file !== undefined) writeFileSync(this.file, kept);
  }

  close(): void {
    if (this.file === undefined) return;
    if (this.exit) writeFileSync(this.file, this.exit);
    closeSync(this.file);
    this.file = undefined;
    this.context.inBackground(seal(this.folder));
  }
}
