import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import type { Api } from '../../core/api/contract';
import type { TaskPlan, TaskPreview } from '../../core/api/models';
import { isSameSource } from '../../core/formats/tasks/issues/query';
import { warningWords } from '../../core/formats/tasks/places';
import type { ReadOptions } from '../../core/formats/tasks/types';
import { Problem } from '../../core/problem';
import { taskLabel } from '../../core/run/activity';
import { progressOf } from '../../core/run/progress';
import { countWords, statusWords } from '../../core/run/words';
import { HERE, withApi } from './client';
import { type RunFlags, withRunFlags } from './flags';
import { follow } from './follow';
import { EXIT, print, printJson } from './terminal';

type Request = Parameters<Api['tasks']['plan']>[0];
type Flags = RunFlags & ReadOptions & { yes?: boolean };

export function addTaskCommands(program: Command): void {
  const tasks = program.command('tasks').description('work through a task file, with agents in parallel');
  const add = (
    name: string,
    description: string,
    action: (file: string | undefined, flags: Flags) => unknown,
  ): Command =>
    tasks
      .command(name)
      .description(description)
      .argument(
        '[file]',
        'the task file, a Backlog.md folder, github:LABEL, gitea:LABEL or linear:PROJECT; by default that of the last run, or the only one in the project',
      )
      .option('--flip', 'read "A -> B" as "B finishes first"')
      .option('--independent', 'run the tasks of a file that states no order all at once')
      .action(async (file: string | undefined, flags: Flags) => void (await action(file, flags)));

  const run = (nextBatchOnly?: boolean) => (file: string | undefined, flags: Flags) =>
    follow(flags, async (api) => api.tasks.run({ ...(await requestFor(api, file, flags)), nextBatchOnly }));
  const read = (act: typeof plan) => (file: string | undefined, flags: Flags) =>
    withApi(async (api) => act(api, await requestFor(api, file, flags), flags));

  add('plan', 'show the order in which the tasks would run', read(plan)).option('--json', 'print JSON');
  withRunFlags(add('run', 'run all open tasks', run(false)));
  add('status', 'show how far the tasks have come', read(status)).option('--json', 'print JSON');
  withRunFlags(add('resume', 'go on with the run that halted', run()));
  withRunFlags(add('next', 'run the next batch only', run(true)));
  add('reset', 'open every task again; commits and branches stay', read(reset))
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print JSON');
}

async function requestFor(api: Api, named: string | undefined, { flip, independent }: Flags): Promise<Request> {
  return { ...HERE, file: named ?? (await obviousFile(api)), flip, independent, allowEmpty: false };
}

async function obviousFile(api: Api): Promise<string> {
  const runs = (await api.runs.list(HERE)).runs.filter((run) => run.taskFile);
  const known = (runs.find((run) => run.resumable) ?? runs[0])?.taskFile;
  const [file, ...others] = known ? [known] : await api.tasks.find(HERE);
  if (!file) throw new Problem('No task file was found here. Name one.');
  if (others.length) throw new Problem(`Name the task file: it could be ${[file, ...others].join(', ')}.`);
  return file;
}

function planJson({ file, tasks, batches, warnings }: TaskPreview): {
  tasks: object[];
  batches: string[][];
  warnings: object[];
} {
  return {
    tasks: tasks.map(({ id, title, status, needs, file, timeoutMs, issue, heldBack }) => ({
      id,
      title,
      status,
      needs,
      file,
      timeoutMs,
      issue: issue?.url,
      heldBack,
    })),
    batches,
    warnings: warnings.map(({ source: _shown, issue, ...warning }) =>
      issue ? { issue: issue.url, message: warningWords(file, { ...warning, issue }) } : warning,
    ),
  };
}

function printWarnings({ file, warnings, looksReversed }: TaskPlan): void {
  for (const warning of warnings) print(warningWords(file, warning), process.stderr);
  if (looksReversed) print('To read the arrows the other way, add --flip.', process.stderr);
}

async function plan(api: Api, request: Request, flags: Flags): Promise<void> {
  const planned = await api.tasks.plan(request);
  if (flags.json) {
    printJson(planJson(planned));
    return;
  }
  const labels = new Map(planned.tasks.map((task) => [task.id, taskLabel(task)]));
  const batches = planned.batches.map((ids, index) =>
    [`Batch ${index + 1}`, ...ids.map((id) => `  ${labels.get(id)}`)].join('\n'),
  );
  print(
    [
      `${planned.file}: ${countWords(planned.tasks.length, 'task')}, ${planned.batches.flat().length} open`,
      ...batches,
    ].join('\n'),
  );
  if (!planned.statesOrder && !planned.options.independent && batches.length > 1) {
    print('The file states no order, so tasks run from top to bottom. To run them at once, add --independent.');
  }
  printWarnings(planned);
}

async function status(api: Api, request: Request, flags: Flags): Promise<void> {
  const planned = await api.tasks.plan(request);
  const latest = (await api.runs.list(HERE)).runs.find((run) => isSameSource(run.taskFile, planned.file));
  const state = latest && (await api.runs.get({ ...HERE, run: latest.id }));
  if (flags.json) {
    printJson({ file: planned.file, ...planJson(planned), run: state && !state.discarded ? progressOf(state) : null });
    return;
  }
  const known = new Map(planned.unfinished && state?.tasks.map((each) => [each.id, each]));
  const lines = planned.tasks.map((task) => {
    const own = known.get(task.id);
    const notes = [own?.question?.text ?? own?.trouble ?? task.heldBack, own?.branch && `work on ${own.branch}`]
      .filter(Boolean)
      .join('; ');
    return `${task.status.padEnd(8)}${taskLabel(task)}${notes && ` (${notes})`}`;
  });
  const done = planned.tasks.filter((task) => task.status === 'done').length;
  const last = latest && !state?.discarded ? ` · last run: ${statusWords(latest)}` : '';
  print([`${planned.file}: ${done} of ${countWords(planned.tasks.length, 'task')} done${last}`, ...lines].join('\n'));
}

async function reset(api: Api, request: Request, flags: Flags): Promise<void> {
  // In a script, giving the command is the confirmation.
  if (process.stdin.isTTY && !flags.yes && !(await confirm(`Open every task of ${request.file} again? [y/N] `))) {
    process.exitCode = EXIT.notDone;
    return;
  }
  await api.tasks.reset(request);
  if (flags.json) printJson(planJson(await api.tasks.plan(request)));
  else print(`Every task of ${request.file} is open again.`);
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return terminal
    .question(question)
    .then((answer) => /^y(es)?$/i.test(answer.trim()))
    .finally(() => terminal.close());
}
