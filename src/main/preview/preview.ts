// A run's app, before and after. All of it lies in one folder and bears one mark, and so can be ended whole.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { type PreviewState, previewCommand, SIDES, type SideName } from '../../core/api/preview';
import { fold } from '../../core/run/apply';
import type { RunState } from '../../core/run/state';
import { projectHome } from '../projects/project';
import type { Engine } from '../runs/engine';
import { withSandbox } from '../runs/settings';
import { makePrivateFolder } from '../system/private-files';
import { startReaper } from '../system/reaper';
import { readStored, writeStored } from '../system/stored';
import { endTree, treeVariable } from '../system/tree';
import type { RunContext } from '../workspace/places';
import { removeWorktree } from '../workspace/pool';
import { Side } from './side';
import { beginningIn, type Source, sourcesOf } from './sources';

const storedSchema = z.object({ command: previewCommand });

export function previewsFolder(home: string): string {
  return join(home, 'previews');
}

export class Preview {
  readonly id: string = randomBytes(8).toString('hex');
  readonly sides: Record<SideName, Side>;
  private readonly folder: string;
  private readonly mark = treeVariable(`preview-${this.id}-`);
  private readonly dismissReaper: () => void;
  private chosen?: string;
  private shown: SideName = 'after';
  private sources?: Record<SideName, Source>;
  private ending?: Promise<void>;

  constructor(
    private readonly engine: Engine,
    private readonly project: string,
    private context: RunContext,
    onChange: () => void,
  ) {
    this.chosen = readStored(this.storedPath, storedSchema).command;
    this.folder = join(previewsFolder(engine.home), this.id);
    makePrivateFolder(this.folder);
    this.dismissReaper = startReaper(this.mark, this.folder);
    const side = (name: SideName, other: SideName): Side =>
      new Side(name, {
        home: join(this.folder, name),
        runner: engine.runner,
        variable: this.mark + name,
        terms: async () => ({ context: await this.present(), chosen: this.chosen }),
        makeRoom: async () => {
          if (this.shown !== name) return false;
          if (this.sides[other].holdsPorts) await this.sides[other].stop();
          return true;
        },
        onChange,
      });
    this.sides = { before: side('before', 'after'), after: side('after', 'before') };
  }

  get state(): PreviewState {
    const { before, after } = this.sides;
    return { id: this.id, chosen: this.chosen, sides: { before: before.state, after: after.state } };
  }

  private get storedPath(): string {
    return join(projectHome(this.engine.home, this.project), 'preview.json');
  }

  /** Starts the side that is shown, and starts it again whenever the run's work is another. */
  async follow(signal: AbortSignal): Promise<void> {
    let state: RunState | undefined;
    let beginning: string | undefined;
    for await (const { events, live } of this.engine.runs(this.project).watch(this.context.state.spec.id, signal)) {
      state = fold(events, state);
      beginning ??= beginningIn(events);
      // Work that is under way changes with every try.
      if (live && this.sources) continue;
      const [earlier, sources] = [this.sources, sourcesOf(state, beginning)];
      [this.context, this.sources] = [{ ...this.context, state }, sources];
      for (const name of SIDES) if (!isDeepStrictEqual(earlier?.[name], sources[name])) void this.sides[name].stop();
      this.show(this.shown);
    }
  }

  show(name: SideName): void {
    this.shown = name;
    if (this.sources && !this.ending && this.sides[name].isIdle) this.sides[name].start(this.sources[name]);
  }

  restart(): void {
    for (const name of SIDES) void this.sides[name].stop();
    this.show(this.shown);
  }

  setCommand(command: string | undefined): void {
    writeStored(this.storedPath, { command: command?.trim() });
    this.chosen = command?.trim();
    this.restart();
  }

  end(): Promise<void> {
    this.ending ??= (async (): Promise<void> => {
      await Promise.all(SIDES.map((name) => this.sides[name].stop()));
      await endTree(this.mark);
      await removeWorktree(this.folder, this.context.env);
    })().finally(this.dismissReaper);
    return this.ending;
  }

  /** A run's flag that switched the sandbox off was for that run alone. */
  private async present(): Promise<RunContext> {
    const { state, env } = this.context;
    const { sandbox: _, ...overrides } = state.spec.overrides;
    const settings = await withSandbox(this.engine.home, { ...state.spec, overrides }, env);
    return { ...this.context, state: { ...state, settings, permits: [] } };
  }
}
