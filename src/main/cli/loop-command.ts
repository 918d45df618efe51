import { type Command, Option } from 'commander';
import { type LoopInput, type LoopPreview, skillReason } from '../../core/api/loop';
import { CHECK_CHOICES } from '../../core/flow/checks';
import { paragraphs } from '../../core/formats/markdown';
import { LIMITS } from '../../core/limits';
import { agentTitle } from '../../core/run/agents';
import { dollarWords } from '../../core/run/words';
import { readText } from '../system/files';
import { HERE, withApi } from './client';
import { count, overridesOf, type RunFlags, someText, withRunFlags } from './flags';
import { follow } from './follow';
import { print, printJson } from './terminal';

interface LoopFlags extends RunFlags, Omit<LoopInput, 'project' | 'task' | 'attachments'> {
  attach?: string[];
  verbose?: boolean;
  dryRun?: boolean;
}

export function addLoopCommand(program: Command): void {
  withRunFlags(program.command('loop'))
    .description('keep an agent at a task until the checks pass')
    .argument('<task>', 'what should be done; "-" reads it from stdin')
    .option('--max-iterations <count>', 'how many tries the agent gets', count, 10)
    .addOption(new Option('--verify-only <check>', 'which checks decide').choices(CHECK_CHOICES).default('all'))
    .option('--linear <id>', 'a Linear issue or project as context; needs LINEAR_API_KEY', someText)
    .option('--brief <title>', 'a Brief document as context', someText)
    .option('--attach <file>', 'a text file as context; may be repeated', (file, before: string[] = []) => [
      ...before,
      someText(file),
    ])
    .option('--full-prep', 'on success, run all checks and have the agent review its diff before the commit')
    .option('--no-resume', 'start each try in a new conversation')
    .option('--verbose', 'show the output of the agent and the checks')
    .option('--dry-run', 'print the prompt, skills and checks, and start nothing')
    .action(async (argument: string, flags: LoopFlags) => {
      const request = {
        ...flags,
        ...HERE,
        task: argument === '-' ? await readStdin() : argument,
        attachments: flags.attach?.map((name) => ({ name, content: readText(name, LIMITS.attachmentBytes) })),
      };
      if (!flags.dryRun) return follow(flags, (api) => api.runs.start(request));
      return withApi(async (api) => {
        const preview = await api.loop.preview(request);
        return flags.json ? printJson(preview) : print(previewText(preview));
      }, overridesOf(flags));
    });
}

/** Stops just past the limit, which is enough for the task to be refused. */
async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.promptBytes) break;
  }
  return Buffer.concat(chunks).toString();
}

function previewText({ prompt, skills, stages, agents, maxIterations, budget, resume, notices }: LoopPreview): string {
  const list = (heading: string, lines: string[]): string => [heading, ...lines].join('\n  ');
  return paragraphs([
    'Dry run: no agent and no check was started.',
    ...notices,
    list('Settings:', [
      `Agent: ${agents.map(agentTitle).join(', then ')}`,
      `Max iterations: ${maxIterations}`,
      `Budget for each: ${dollarWords(budget)}`,
      `Each retry ${resume ? 'resumes the conversation' : 'starts a new conversation'}`,
    ]),
    list(
      'Skills:',
      skills.map((skill) => `${skill.name} (${skillReason(skill)})`),
    ),
    list(
      'Checks:',
      stages.map(({ name, checks }) => `${name}: ${checks.map(({ command }) => command).join('; ') || 'none'}`),
    ),
    'Prompt:',
    prompt.trimEnd(),
  ]);
}
