import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Api, Inputs } from '../../core/api/contract';
import type { ScheduleView } from '../../core/api/schedules';
import { CHECK_CHOICES, type CheckChoice } from '../../core/flow/checks';
import { parseDuration } from '../../core/formats/duration';
import { Problem } from '../../core/problem';
import { budgetWords, statusWords } from '../../core/run/words';
import { SHORTEST_LOOK_MS } from '../../core/schedule/schedule';
import { triggerWords } from '../../core/schedule/times';
import { entryWords, placeWords } from '../../core/schedule/words';
import { HERE, withApi } from './client';
import { count, overridesOf, type RunFlags, someText, withRunFlags } from './flags';
import { follow } from './follow';
import { indented, print, printJson } from './terminal';

type Json = Pick<RunFlags, 'json'>;
type Saving = Inputs['schedules']['save'];

interface AddFlags extends RunFlags {
  name?: string;
  cron?: string;
  onNewIssues?: boolean;
  every?: number;
  tasks?: string;
  flip?: boolean;
  independent?: boolean;
  flow?: string;
  loop?: string;
  model?: string;
  workflow?: boolean;
  approvePlan?: boolean;
  maxIterations?: number;
  verifyOnly?: CheckChoice;
  fullPrep?: boolean;
}

/** The flags that only some kinds of request can take. */
const ONLY_FOR: [keyof AddFlags, string, Saving['request']['kind'][]][] = [
  ['flip', '--flip goes with --tasks', ['tasks']],
  ['independent', '--independent goes with --tasks', ['tasks']],
  ['loop', '--loop goes with --flow', ['flow']],
  ['model', '--model goes with --flow', ['flow']],
  ['approvePlan', '--approve-plan goes with --workflow', ['workflow']],
  ['maxIterations', '--max-iterations goes with a task or --flow', ['task', 'flow']],
  ['verifyOnly', '--verify-only goes with a task', ['task']],
  ['fullPrep', '--full-prep goes with a task', ['task']],
];

const SHOWN_ENTRIES = 3;

export function addScheduleCommands(program: Command): void {
  const schedules = program.command('schedules').description('start runs at set times, or for new issues');
  schedules
    .command('list', { isDefault: true })
    .description("list this project's schedules")
    .option('--json', 'print JSON')
    .action((flags: Json) => withApi((api) => list(api, flags)));

  withRunFlags(
    schedules
      .command('add')
      .description('save a request; it runs while the app or "ralph-studio serve" is up')
      .argument('[task]', 'what should be done, by itself or in the flow')
      .option('--name <name>', "the schedule's name", someText)
      .addOption(new Option('--cron <expression>', 'when, in local time').conflicts(['onNewIssues', 'every']))
      .option('--on-new-issues', 'whenever --tasks has an open task that no run of this schedule has taken on')
      .option('--every <duration>', 'how often to look for them; by default 2m', interval)
      .addOption(new Option('--tasks <file>', 'work through a task file or a tracker').conflicts(['flow', 'workflow']))
      .option('--flip', 'read "A -> B" as "B finishes first"')
      .option('--independent', 'run the tasks of a file that states no order all at once')
      .addOption(new Option('--flow <name>', 'run a flow, with the commands that it has now').conflicts('workflow'))
      .option('--loop <loop>', 'only this loop of the flow', someText)
      .option('--model <model>', 'the model for every loop of the flow', someText)
      .option('--workflow', 'plan, develop, review and commit what PROMPT.md asks for')
      .option('--approve-plan', 'halt once PLAN.md is written')
      .option('--max-iterations <count>', 'how many tries the agent gets', count)
      .addOption(new Option('--verify-only <check>', 'which checks decide').choices(CHECK_CHOICES))
      .option('--full-prep', 'on success, run all checks and have the agent review its diff before the commit'),
  ).action((task: string | undefined, flags: AddFlags) => withApi((api) => add(api, task, flags), overridesOf(flags)));

  const named = (verb: string, description: string): Command =>
    schedules
      .command(verb)
      .description(description)
      .argument('<schedule>', 'its id or its name')
      .option('--json', 'print JSON');
  named('remove', 'delete a schedule; its runs stay').action((name: string, { json }: Json) =>
    withApi(async (api) => {
      const ref = await find(api, name);
      await api.schedules.remove(ref);
      if (json) printJson({ schedule: ref.schedule, removed: true });
      else print(`The schedule ${ref.schedule} is removed.`);
    }),
  );
  const pausing = (isPaused: boolean) => (name: string, flags: Json) =>
    withApi(async (api) => show(await api.schedules.setPaused({ ...(await find(api, name)), isPaused }), flags));
  named('pause', 'start no more runs; one that is going goes on').action(pausing(true));
  named('resume', 'start runs again, from the next time on').action(pausing(false));
  named('run', 'run it now, in this terminal').action((name: string, flags: Json) =>
    follow(flags, async (api) => api.schedules.run(await find(api, name))),
  );
}

async function list(api: Api, { json }: Json): Promise<void> {
  const { schedules, unreadable } = await api.schedules.list(HERE);
  for (const { message } of unreadable) print(message, process.stderr);
  if (json) {
    const damaged = unreadable.map(({ id, message }) => ({ schedule: id, error: message }));
    printJson({ schedules: schedules.map(jsonOf), unreadable: damaged });
  } else if (schedules.length || !unreadable.length) {
    print(schedules.map(textOf).join('\n\n') || 'This project has no schedules.');
  }
}

async function add(api: Api, task: string | undefined, flags: AddFlags): Promise<void> {
  const { name, cron, onNewIssues, every } = flags;
  if (cron === undefined && !onNewIssues) throw new Problem('Say when, with --cron or --on-new-issues.');
  const trigger: Saving['trigger'] =
    cron === undefined ? { kind: 'new-issues', everyMs: every } : { kind: 'times', cron };
  const request = await requestOf(api, task, flags);
  const stray = ONLY_FOR.find(([flag, , kinds]) => flags[flag] !== undefined && !kinds.includes(request.kind));
  if (stray) throw new Problem(`${stray[1]}.`);
  show(await api.schedules.save({ ...HERE, name, trigger, request }), flags);
  if (flags.json) return;
  print(
    flags.host
      ? `It runs on ${flags.host}, also while this computer is off.`
      : 'It runs while the app or "ralph-studio serve" is up.',
  );
}

async function requestOf(api: Api, task: string | undefined, flags: AddFlags): Promise<Saving['request']> {
  const { tasks: file, flip, independent, flow, loop, model, workflow, approvePlan, maxIterations } = flags;
  if (flow !== undefined) {
    // Giving the command answers for the flow's commands as they are now, and for no later ones.
    const { commands } = await api.flows.get({ ...HERE, flow });
    return { kind: 'flow', flow, loop, task, model, maxIterations, commands };
  }
  if ((task !== undefined) === (file !== undefined || workflow === true))
    throw new Problem('Give one of these: a task, --tasks, --flow or --workflow.');
  if (file !== undefined) return { kind: 'tasks', file, flip, independent };
  if (task === undefined) return { kind: 'workflow', approvePlan };
  return { kind: 'task', task, maxIterations, verifyOnly: flags.verifyOnly, fullPrep: flags.fullPrep };
}

async function find(api: Api, named: string): Promise<Inputs['schedules']['run']> {
  const { schedules, unreadable } = await api.schedules.list(HERE);
  const byId = [...schedules, ...unreadable].find(({ id }) => id === named);
  const [found, ...others] = byId ? [byId] : schedules.filter(({ name }) => name === named);
  if (!found) throw new Problem(`This project has no schedule "${named}".`);
  if (others.length) throw new Problem(`Several schedules are called "${named}". Give the id of one.`);
  return { ...HERE, schedule: found.id };
}

function show(schedule: ScheduleView, { json }: Json): void {
  if (json) printJson(jsonOf(schedule));
  else print(textOf(schedule));
}

function jsonOf({
  id,
  name,
  trigger,
  request,
  budgetUsd,
  isPaused,
  nextAt,
  hold,
  trouble,
  history,
  place,
}: ScheduleView): object {
  return {
    schedule: id,
    name,
    when: triggerWords(trigger),
    trigger,
    request,
    budgetUsd,
    host: place?.host,
    paused: isPaused,
    next: nextAt === undefined ? null : new Date(nextAt).toISOString(),
    held: hold ?? trouble ?? null,
    history: history.map(({ at, summary, ...entry }) => ({
      at: new Date(at).toISOString(),
      ...entry,
      status: summary?.status,
    })),
  };
}

function textOf({
  id,
  name,
  trigger,
  budgetUsd,
  isPaused,
  nextAt,
  hold,
  trouble,
  history,
  place,
}: ScheduleView): string {
  const moment = (at: number): string => new Date(at).toLocaleString();
  const next = nextAt === undefined ? 'No time is left' : `Next: ${nextAt <= Date.now() ? 'now' : moment(nextAt)}`;
  const lines = [
    `${triggerWords(trigger)}, with ${budgetWords(budgetUsd)} for each run`,
    place && placeWords(place, moment),
    isPaused ? 'Paused' : next,
    hold,
    trouble,
    ...history.slice(0, SHOWN_ENTRIES).map((entry) => {
      const { at, run, summary, reason } = entry;
      return `${moment(at)}  ${run ? `${run}  ${summary ? statusWords(summary) : 'Deleted'}` : `${entryWords(entry)}. ${reason}`}`;
    }),
  ];
  return `${id}  ${name}\n${indented(lines.filter(Boolean).join('\n'))}`;
}

function interval(value: string): number {
  const ms = parseDuration(value) ?? 0;
  if (ms < SHORTEST_LOOK_MS) throw new InvalidArgumentError('Give a time of a second or more, such as 30s or 5m.');
  return ms;
}
