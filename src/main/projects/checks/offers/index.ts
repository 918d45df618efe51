// The checks that a project runs in its CI or before a commit. They are only ever offered.
import type { Check, OfferedCheck } from '../../../../core/flow/checks';
import { attempt } from '../../../system/attempt';
import { Folder, ownFolder } from '../../../workspace/setup/folder';
import { runIn } from '../../../workspace/setup/shell';
import { callsIn } from '../calls';
import { orNotice } from '../files';
import { Scripts } from '../scripts';
import { workflowFiles } from '../workflow-files';
import { inEnvironment, type PlacedCall, placedCalls, standaloneCalls } from './commands';
import { githubSteps } from './github';
import { gitlabSteps } from './gitlab';
import { judgeOf, judgesBehind } from './judges';
import { preCommitSteps } from './pre-commit';
import type { Step } from './types';

type Reader = (root: Folder, file: string) => Step[];

const MOST_OFFERS = 20;

/** What one of the `known` checks already does is left out. */
export function offerChecks(path: string, known: Check[]): { offers: OfferedCheck[]; notices: string[] } {
  const project = ownFolder(path);
  const root = new Folder(project.places, '.');
  const notices = new Set<string>();
  const readers: [string, Reader][] = [
    ...workflowFiles(root).map((file): [string, Reader] => [file, githubSteps]),
    ['.gitlab-ci.yml', gitlabSteps],
    ['.pre-commit-config.yaml', preCommitSteps],
  ];
  const calls = readers
    .filter(([source]) => root.has(source))
    .flatMap(([source, read]) =>
      (orNotice(notices, () => read(root, source)) ?? []).flatMap(standaloneCalls).map((call) => ({ ...call, source })),
    )
    .filter(({ folder }) => folder.has('.') && !/^\.\./.test(folder.way) && !/^\.\./.test(project.wayTo(folder)));

  const packages = new Map<string, Scripts>();
  // A broken manifest is named where the checks are detected.
  const ask = <T>({ words, folder }: PlacedCall, question: (words: string[], scripts: Scripts) => T): T | undefined =>
    attempt(() => {
      const scripts = packages.get(folder.way) ?? new Scripts(folder);
      packages.set(folder.way, scripts);
      return question(words, scripts);
    });
  const taken = new Set<string>();
  const take = (call: PlacedCall): void => {
    for (const judge of ask(call, judgesBehind) ?? []) taken.add(`${call.folder.way} ${judge}`);
  };
  if (calls.length) for (const { command } of known) placedCalls(callsIn(command), project).forEach(take);

  const offers = calls.flatMap((call) => {
    const judge = ask(call, judgeOf);
    if (!judge || taken.has(`${call.folder.way} ${judge}`)) return [];
    take(call);
    return { command: runIn(project, call.folder, [inEnvironment(call).join(' ')]), source: call.source };
  });
  return { offers: offers.slice(0, MOST_OFFERS), notices: [...notices] };
}
