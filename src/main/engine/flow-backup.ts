import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { sourceFileOf } from '../../core/flow/source';
import type { RunSpec } from '../../core/run/spec';
import { inside, stampOf } from '../system/files';

/**
 * A flow's folder is usually untracked, so an agent that tidies up may delete it. The run keeps a copy of the files that
 * the flow works from, and puts back any that go missing.
 */
export class FlowBackup {
  private readonly project: string;
  private readonly files: { live: string; copy: string; stamp?: string }[];

  constructor({ project, flow }: RunSpec, runFolder: string) {
    const paths = flow.loops.flatMap((loop) => [
      loop.promptFile,
      sourceFileOf(loop),
      ...loop.stages.map((stage) => stage.produces?.file),
    ]);
    const kept = flow.folder ? [`${flow.folder}/ralphflow.yaml`, ...paths.filter((path) => path !== undefined)] : [];
    this.project = project;
    this.files = kept.map((path) => ({ live: join(project, path), copy: join(runFolder, 'flow', path) }));
  }

  /** Costs one `stat` a file while nothing changes. */
  sync(): void {
    for (const file of this.files) {
      try {
        const stamp = stampOf(file.live);
        if (stamp === file.stamp) continue;
        const live = inside(this.project, file.live);
        if (existsSync(live)) cpSync(live, file.copy);
        else if (existsSync(file.copy)) cpSync(file.copy, live, { force: false });
        file.stamp = stamp === 'missing' ? undefined : stamp;
      } catch {
        // The folder is being deleted just now, a link leads out of the project, or the disk is full. The next call tries again.
      }
    }
  }
}
