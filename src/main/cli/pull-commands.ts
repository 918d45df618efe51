import type { Command } from 'commander';
import type { Api } from '../../core/api/contract';
import { Problem } from '../../core/problem';
import { pullsJson } from '../../core/run/progress';
import { openHost } from '../api/host';
import { clientOf, HERE } from './client';
import { type RunFlags, withRunFlags } from './flags';
import { activityPrinter, follow, onStop, pullsExitCode } from './follow';
import { pullLines } from './summary';
import { EXIT, print, printJson } from './terminal';

export function addPullCommands(program: Command): void {
  const pulls = program.command('pulls').description("see to this project's pull requests");
  pulls
    .command('list', { isDefault: true })
    .description('do what is due for each, mends included, and list them')
    .option('--watch', 'go on until each is merged or closed, or needs you')
    .option('--json', 'print JSON, and the progress on stderr')
    .action(list);
  withRunFlags(pulls.command('open'))
    .description("turn a finished run's work into pull requests")
    .argument('[run]', 'its id; by default the newest that is finished and has none')
    .action((run: string | undefined, flags: RunFlags) => follow(flags, (api) => open(api, run, flags)));
}

async function list({ json, watch }: Pick<RunFlags, 'json' | 'watch'>): Promise<void> {
  const host = openHost({ listener: activityPrinter(json ? process.stderr : process.stdout) });
  const [api, { tender }] = [clientOf(host), host];
  try {
    const runs = (await api.runs.list(HERE)).runs.filter(({ pulls }) => pulls);
    // The mend that is going is left as by a crash, so that whoever looks next goes on with it.
    const stopped = onStop(() => void host.close());
    const watched = runs.filter(({ pulls }) => pulls?.some(({ isWatched }) => isWatched));
    await Promise.all(
      watched.map(async ({ project, id: run }) => {
        await (watch ? tender.follow({ project, run }, stopped) : api.pulls.look({ project, run }));
        await tender.whenIdle({ project, run });
      }),
    );
    const states = await Promise.all(runs.map(({ id: run }) => api.runs.get({ ...HERE, run })));
    if (json) {
      const rows = states.flatMap((state) => pullsJson(state)?.map((pull) => ({ run: state.spec.id, ...pull })) ?? []);
      printJson({ pullRequests: rows });
    } else {
      const lines = states.flatMap((state) => pullLines(state).map((line) => `${state.spec.id}  ${line}`));
      print(lines.join('\n') || 'This project has no pull requests.');
    }
    const tended = states.filter(({ spec }) => watched.some(({ id }) => id === spec.id));
    process.exitCode = Math.max(EXIT.done, ...tended.map((state) => pullsExitCode(state, watch)));
  } finally {
    await host.close();
  }
}

async function open(api: Api, named: string | undefined, { prPer, deliver = 'pr', inPlace }: RunFlags): Promise<void> {
  if (deliver !== 'pr' || inPlace) throw new Problem('This command always delivers as a pull request.');
  const { runs } = await api.runs.list(HERE);
  const run =
    named ??
    runs.find((each) => each.status === 'done' && each.deliver !== 'pr' && !each.undone && !each.discarded)?.id;
  if (!run) throw new Problem('This project has no finished run that lacks a pull request.');
  const { settings } = await api.runs.get({ ...HERE, run });
  await api.pulls.open({ ...HERE, run, per: prPer ?? settings.pullPer ?? 'run' });
}
