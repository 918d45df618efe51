import type { Command } from 'commander';
import type { Api } from '../../core/api/contract';
import type { Answer } from '../../core/api/runs';
import { Problem } from '../../core/problem';
import type { PullSummary } from '../../core/run/pulls/standing';
import { isActive, type RunState } from '../../core/run/state';
import type { RunSummary } from '../../core/run/summary';
import { statusWords } from '../../core/run/words';
import { targetOf } from '../../core/run/work';
import type { Host } from '../api/host';
import { locateProject } from '../projects/project';
import { goOnForPulls } from '../pulls/going-on';
import { remoteOf } from '../remote/remote';
import { HERE, withApi } from './client';
import { count, overridesOf, type RunFlags, withRunFlags } from './flags';
import { follow } from './follow';
import { print, printJson } from './terminal';

interface AnswerFlags {
  answer?: string;
  choose?: number;
  refuse?: boolean;
}

type Json = Pick<RunFlags, 'json'>;

export function addRunCommands(program: Command): void {
  program
    .command('runs')
    .description("list this project's runs, newest first")
    .option('--json', 'print JSON')
    .action((flags: Json) => withApi((api) => list(api, flags)));

  program
    .command('stop')
    .description('stop a run, wherever it was begun')
    .argument('[run]', 'its id; by default the only one that is going')
    .option('--json', 'print JSON')
    .action((run: string | undefined, flags: Json) => withApi((api) => stop(api, run, flags)));

  withRunFlags(program.command('resume'))
    .description('go on with a run that halted')
    .argument('[run]', 'its id; by default the newest that can be resumed')
    .option('--answer <text>', 'answer its question, or approve or allow what it asks for')
    .option('--choose <number>', 'pick one of its alternatives', count)
    .option('--refuse', 'refuse what it asks for, or send the work back; --answer then says why')
    .action((run: string | undefined, flags: RunFlags & AnswerFlags) =>
      follow(flags, (api, host) => resume(api, host, run, flags)),
    );

  program
    .command('undo')
    .description('take back what a run made, and nothing else')
    .argument('[run]', 'its id; by default the newest')
    .option('--json', 'print JSON')
    .action((run: string | undefined, flags: Json) => withApi((api) => undo(api, run, flags)));

  program
    .command('sample')
    .description('watch a scripted agent mend a small project; needs no account and no network')
    .action(() =>
      follow({}, async (api) => {
        const { path: project, suggestedTask = '' } = await api.projects.sample();
        print(`The sample project is in ${project}\nIts agent is scripted. The edits, tests and commits are real.\n`);
        await api.runs.start({ project, task: suggestedTask });
      }),
    );
}

async function list(api: Api, { json }: Json): Promise<void> {
  const { runs, unreadable } = await api.runs.list(HERE);
  for (const { message } of unreadable) print(message, process.stderr);
  if (json) {
    printJson({
      runs: runs.map(({ id, title, status, queuedFor, host }) => ({
        run: id,
        title,
        status: queuedFor ? 'queued' : status,
        host,
      })),
    });
    return;
  }
  const width = Math.max(0, ...runs.map((run) => statusWords(run).length));
  print(
    runs.map((run) => `${run.id}  ${statusWords(run).padEnd(width)}  ${run.title}${whereabouts(run)}`).join('\n') ||
      'This project has no runs.',
  );
}

function whereabouts({ away }: RunSummary): string {
  if (!away) return '';
  return `  (on ${away.host}${away.lostAt ? `, out of reach since ${new Date(away.lostAt).toLocaleString()}` : ''})`;
}

async function stop(api: Api, named: string | undefined, { json }: Json): Promise<void> {
  const going = named ? [] : (await api.runs.list(HERE)).runs.filter((each) => isActive(each.status));
  if (going.length > 1)
    throw new Problem(
      `Name the run, since several are going:\n${going.map(({ id, title }) => `${id}  ${title}`).join('\n')}`,
    );
  const run = named ?? going[0]?.id;
  if (!run) throw new Problem('This project has no run going.');
  await api.runs.stop({ ...HERE, run });
  for await (const { live } of await api.runs.watch({ ...HERE, run })) if (!live) break;
  const { spec, status } = await api.runs.get({ ...HERE, run });
  if (json) printJson({ run, status });
  else print(`"${spec.title}" is ${status}.`);
}

async function resume(
  api: Api,
  { engine }: Host,
  named: string | undefined,
  flags: RunFlags & AnswerFlags,
): Promise<void> {
  const { runs, unreadable } = await api.runs.list(HERE);
  const canMove = ({ awaitsAdding, deliver, status, undone, discarded, pulls = [] }: RunSummary): boolean => {
    if (flags.deliver === 'pr') return status === 'done' && deliver !== 'pr' && !undone && !discarded;
    return flags.deliver === 'merge' && (awaitsAdding || pulls.some(({ isWatched, url }) => isWatched && !url));
  };
  const watched = ({ pulls = [] }: RunSummary): PullSummary[] =>
    (flags.deliver ?? 'pr') === 'pr' ? pulls.filter(({ isWatched }) => isWatched) : [];
  const isUnopened = (each: RunSummary): boolean => watched(each).some(({ url }) => !url);
  const found = runs.find((each) => each.resumable || each.away || canMove(each) || isUnopened(each));
  const run = named ?? (found ?? runs.find((each) => watched(each).length > 0))?.id;
  if (!run) throw new Problem(unreadable.at(-1)?.message ?? 'This project has no run to resume.');
  // It may have come to its question since anything last looked.
  if (flags.answer !== undefined || flags.choose || flags.refuse)
    await remoteOf(engine).catchUp(locateProject(HERE.project));
  const state = await api.runs.get({ ...HERE, run });
  const answer = answerTo(state, flags);
  const isForPulls = state.status === 'done' && !answer && (overridesOf(flags).deliver ?? 'pr') === 'pr';
  if (isForPulls && (await goOnForPulls(engine, state.spec.project, run, overridesOf(flags)))) return;
  await api.runs.resume({ ...HERE, run, answer });
}

function answerTo(state: RunState, { answer, choose, refuse }: AnswerFlags): Answer | undefined {
  if (answer === undefined && !choose && !refuse) return undefined;
  const asking = state.tasks.filter((task) => task.question);
  const task = asking.find((each) => each.question?.kind !== 'blocked') ?? asking[0];
  if (!task) throw new Problem('This run has no question to answer.');
  return { item: task.key, accepted: !refuse, text: answer ?? '', choice: choose && choose - 1 };
}

async function undo(api: Api, named: string | undefined, { json }: Json): Promise<void> {
  const run = named ?? (await api.runs.list(HERE)).runs[0]?.id;
  if (!run) throw new Problem('This project has no run to undo.');
  await api.runs.undo({ ...HERE, run });
  const state = await api.runs.get({ ...HERE, run });
  const { undoneBy, spec } = state;
  if (json) printJson({ run, commit: undoneBy ?? null });
  else if (!undoneBy) print(`"${spec.title}" had added nothing to your project. Its branches are deleted.`);
  else
    print(
      `"${spec.title}" is undone${spec.repository?.gitDir ? '' : `, by commit ${undoneBy.slice(0, 7)} on ${targetOf(state)}`}.`,
    );
}
