import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentTitle, commandLineOf, writeAgent } from '../../../core/run/agents';
import { ownProgram } from '../../system/paths';
import { SHELL } from '../../system/platform';
import { startable } from '../../system/program';
import { quoted } from '../../system/quoting';
import type { Adapter, Companion, TryRequest } from '../adapter';
import { geminiCompanion } from '../gemini';
import { openCodeCompanion } from '../opencode';
import { withAllowance } from '../shared/allowance';
import type { Brief } from './messages';
import { AcpStream } from './stream';

/** The protocol tells neither what each request costs nor that the agent is waiting out a limit. These CLIs can. */
const COMPANIONS: [RegExp, (request: TryRequest) => Companion][] = [
  [/\bgemini\b.*\s--(experimental-)?acp\b[^|;&<>]*$/, geminiCompanion],
  [/\bopencode\b.*\sacp\b[^|;&<>]*$/, openCodeCompanion],
];

/** Any agent that speaks the Agent Client Protocol, by its command line. */
export const acp: Adapter = {
  command: (request) => {
    const { model, resume, folder, env } = request;
    const { args = [], env: more } = companionOf(request) ?? {};
    const shell = ['-c', [lineOf(request), ...args.map(quoted)].join(' ')];
    const cancelFile = join(folder, 'cancel');
    const started = startable({ program: SHELL, args: shell, env });
    const brief: Brief = { program: started.program, args: started.args, model, resume, cancelFile };
    const briefFile = join(folder, 'acp.json');
    const bridge = ownProgram('acp-bridge');
    return withAllowance(request, {
      program: bridge.program,
      args: [...bridge.args, briefFile],
      env: { ...more, ...bridge.env },
      files: { [briefFile]: JSON.stringify(brief) },
      cancel: () => writeFileSync(cancelFile, ''),
    });
  },
  reader: (request) =>
    new AcpStream({ title: agentTitle(writeAgent({ kind: 'acp', profile: request.profile })) }, companionOf(request)),
};

function lineOf({ settings, profile }: TryRequest): string {
  return commandLineOf(settings, { kind: 'acp', profile }).trim();
}

function companionOf(request: TryRequest): Companion | undefined {
  return COMPANIONS.find(([pattern]) => pattern.test(lineOf(request)))?.[1](request);
}
