import type { Command } from 'commander';
import { Problem } from '../../core/problem';
import type { Command as RunCommand } from '../../core/run/events';
import type { RunState } from '../../core/run/state';
import { targetOf } from '../../core/run/work';
import { startLoop } from '../flows/verified-task';
import { locateProject, saveSettings } from '../projects/project';
import { createSample, SAMPLE_TASK, sampleSettings } from '../projects/sample';
import { undoRun } from '../runs/afterwards';
import { Studio } from '../runs/studio';
import { count, overridesOf, type RunFlags, withRunFlags } from './flags';
import { follow } from './follow';
import { print, printJson } from './terminal';

interface AnswerFlags {
  answer?: string;
  choose?: number;
  refuse?: boolean;
}

export function addRunCommands(program: Command): void {
  withRunFlags(program.command('resume'))
    .description('go on with a run that halted')
    .argument('[run]', 'its id; by default the newest that can be resumed')
    .option('--answer <text>', 'answer its question, or approve or allow what it asks for')
    .option('--choose <number>', 'pick one of its alternatives', count)
    .option('--refuse', 'refuse what it asks for, or send the work back; --answer then says why')
    .action((run: string | undefined, flags: RunFlags & AnswerFlags) =>
      follow(flags.json, (studio) => {
        const project = locateProject('.');
        const runs = studio.runs(project);
        const { runs: listed, unreadable } = runs.list();
        const id = run ?? listed.find((each) => each.resumable || (each.awaitsAdding && flags.deliver === 'merge'))?.id;
        if (!id) throw new Problem(unreadable.at(-1)?.message ?? 'This project has no run to resume.');
        return studio.resume(project, id, { overrides: overridesOf(flags), command: answerTo(runs.load(id), flags) });
      }),
    );

  program
    .command('undo')
    .description('take back what a run made, and nothing else')
    .argument('[run]', 'its id; by default the newest')
    .option('--json', 'print JSON')
    .action(async (run: string | undefined, { json }: { json?: boolean }) => {
      const [studio, project] = [new Studio(), locateProject('.')];
      const id = run ?? studio.runs(project).list().runs[0]?.id;
      if (!id) throw new Problem('This project has no run to undo.');
      await undoRun(studio, project, id);
      const state = studio.runs(project).load(id);
      const { undoneBy, spec } = state;
      if (json) printJson({ run: id, commit: undoneBy ?? null });
      else if (!undoneBy) print(`"${spec.title}" had added nothing to your project. Its branches are deleted.`);
      else
        print(
          `"${spec.title}" is undone${spec.repository?.gitDir ? '' : `, by commit ${undoneBy.slice(0, 7)} on ${targetOf(state)}`}.`,
        );
    });

  program
    .command('sample')
    .description('watch a scripted agent mend a small project; needs no account and no network')
    .action(() =>
      follow(false, async (studio) => {
        const project = await createSample(studio.home, await studio.env);
        saveSettings(studio.home, project, sampleSettings());
        print(`The sample project is in ${project}\nIts agent is scripted. The edits, tests and commits are real.\n`);
        return startLoop(studio, { project, task: SAMPLE_TASK });
      }),
    );
}

function answerTo(state: RunState, { answer, choose, refuse }: AnswerFlags): RunCommand | undefined {
  if (answer === undefined && !choose && !refuse) return undefined;
  const asking = state.items.filter((item) => item.question);
  const item = asking.find((each) => each.question?.kind !== 'blocked') ?? asking[0];
  if (!item) throw new Problem('This run has no question to answer.');
  return { type: 'answered', item: item.key, accepted: !refuse, text: answer ?? '', choice: choose && choose - 1 };
}
