import { homedir, release, totalmem } from 'node:os';
import { version } from '../../../package.json';
import { Masker } from '../../core/formats/masker';
import { messageOf } from '../../core/problem';
import type { RunState } from '../../core/run/state';
import { summarise } from '../../core/run/summary';
import { statusWords } from '../../core/run/words';
import { checkReadiness } from '../projects/readiness';
import { recentProjects } from '../projects/recent';
import { RunStore } from '../runs/store';
import { type SecretPlaces, secretsForSharing } from './shared-secrets';

/** What a bug report needs. It holds no variable, task, prompt, command line or output. */
export async function diagnostics(places: SecretPlaces): Promise<string> {
  const unreadable = (error: unknown): string[] => [`Could not be read: ${messageOf(error)}`];
  const tools = await checkReadiness(places.home, places.env).then(
    (all) =>
      all.map(({ title, status, detail, chosen }) => `${title}: ${status}. ${detail}${chosen ? ` (${chosen})` : ''}`),
    unreadable,
  );
  let run: RunState | undefined;
  let outcome: string[];
  try {
    run = lastRun(places.home);
    outcome = run ? outcomeOf(run) : ['None yet'];
  } catch (error) {
    outcome = unreadable(error);
  }
  const { electron = 'none', node } = process.versions;
  const text = [
    `Ralph Studio ${version} (Electron ${electron}, Node.js ${node})`,
    `System: ${process.platform} ${release()} ${process.arch}, ${Math.round(totalmem() / 2 ** 30)} GB`,
    '\nOn this computer',
    ...tools,
    '\nLast run',
    ...outcome,
  ].join('\n');
  const secrets = secretsForSharing(places, run?.spec.project, run);
  return `${new Masker(secrets).text(text).replaceAll(homedir(), '~')}\n`;
}

function lastRun(home: string): RunState | undefined {
  const [last] = recentProjects(home)
    .flatMap(({ path }) => new RunStore(home, path).list().runs)
    .sort((a, b) => b.startedAt - a.startedAt);
  return last && new RunStore(home, last.project).load(last.id);
}

function outcomeOf(state: RunState): string[] {
  const summary = summarise(state);
  const failures = new Set(state.jobs.flatMap(({ label, failure }) => (failure ? `${label}: ${failure.kind}` : [])));
  return [
    `${statusWords(summary)}, ${summary.settled} of ${summary.total} settled`,
    `Flow: ${summary.flow}, started ${new Date(summary.startedAt).toISOString()}`,
    `Agents: ${state.settings.agents.join(', ')}`,
    ...[...failures].map((failure) => `Could not run ${failure}`),
  ];
}
