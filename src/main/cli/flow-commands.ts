import type { Command } from 'commander';
import type { Api } from '../../core/api/contract';
import type { FlowEntry, LoopStatus } from '../../core/api/flows';
import { nextSteps } from '../../core/flow/next-steps';
import { Problem } from '../../core/problem';
import { statusWords } from '../../core/run/words';
import { HERE, withApi } from './client';
import { count, type RunFlags, someText, withRunFlags } from './flags';
import { follow } from './follow';
import { offerWindow } from './open-window';
import { EXIT, indented, print, printJson } from './terminal';

interface InitFlags {
  template?: string;
  name?: string;
  json?: boolean;
}

interface FlowFlags extends RunFlags {
  flow?: string;
  model?: string;
  maxIterations?: number;
  task?: string;
  multiAgent?: boolean;
  ui?: boolean;
}

export function addFlowCommands(program: Command): void {
  program
    .command('init')
    .description('create a flow from a template')
    .option('-t, --template <name>', 'the template; without it, they are listed')
    .option('-n, --name <name>', "the flow's name; by default the template's")
    .option('--json', 'print JSON')
    .action((flags: InitFlags) => withApi((api) => init(api, flags)));

  const running = (name: string): Command =>
    withRunFlags(
      program
        .command(name)
        .option('-f, --flow <name>', 'the flow; by default the only one in the project')
        .option('-m, --model <model>', 'the model for every loop', someText)
        .option('-n, --max-iterations <count>', 'how many tries each stage, or each classic agent, gets', count)
        .option('--task <text>', 'what should be done; it is added to the input of the flow', someText)
        .option('--multi-agent', "run all the agents that a loop's multi_agent describes, side by side")
        .option('--ui', 'open the window on this project, and serve the REST API while the run lasts'),
    );
  running('run')
    .description('run one loop of a flow')
    .argument('<loop>', 'its key or its name, or enough of either')
    .action((loop: string, flags: FlowFlags) => run(flags, loop));
  running('e2e')
    .description('run all the loops of a flow')
    .action((flags: FlowFlags) => run(flags));

  program
    .command('status')
    .description('show how far each flow has come')
    .option('-f, --flow <name>', 'only this flow')
    .option('--json', 'print JSON')
    .action((flags: FlowFlags) => withApi((api) => status(api, flags)));
}

async function init(api: Api, { template, name = template, json }: InitFlags): Promise<void> {
  if (template === undefined || name === undefined) {
    const lines = (await api.templates.list(HERE)).map(
      (each) =>
        `${each.name}${each.forAllProjects ? ' (for all projects)' : ''}: ${each.flow?.description ?? each.problem}`,
    );
    throw new Problem(`Choose a template with -t:\n${indented(lines.join('\n'))}`);
  }
  const { flow, problem } = await api.flows.create({ ...HERE, template, name });
  if (!flow) throw new Problem(problem ?? '');
  const input = flow.loops.find((loop) => loop.input);
  if (json) printJson({ flow: name, template, folder: flow.folder, input: input?.taskFile, commands: nextSteps(flow) });
  else {
    print(`Created ${flow.folder}: ${flow.loops.map((loop) => loop.name).join(' → ')}`);
    if (input) print(`${input.input} Say it with --task${input.taskFile ? `, or in ${input.taskFile}` : ''}.`);
    print(`To run its first loop, or all of it:\n${indented(nextSteps(flow).join('\n'))}`);
  }
}

function run({ flow, model, maxIterations, task, multiAgent, ui, ...flags }: FlowFlags, loop?: string): Promise<void> {
  return follow(flags, async (api, { server }) => {
    const request = { ...HERE, flow: flow ?? (await onlyFlow(api)), loop, model, maxIterations, task, multiAgent };
    await api.flows.run({ ...request, skipApproval: true });
    if (ui) {
      const { path: project } = await api.projects.read(HERE);
      const stream = flags.json ? process.stderr : process.stdout;
      void server.serve(project).then(({ url, problem }) => print(problem ?? `Serving ${project} at ${url}`, stream));
      void offerWindow(project, stream);
    }
  });
}

const NO_FLOWS = 'This project has no flows. Create one with: ralph-studio init -t TEMPLATE -n NAME';

async function onlyFlow(api: Api): Promise<string> {
  const [name, ...others] = (await api.flows.list(HERE)).map((each) => each.name);
  if (!name) throw new Problem(NO_FLOWS);
  if (others.length) throw new Problem(`Name the flow with -f: it could be ${[name, ...others].join(', ')}.`);
  return name;
}

async function status(api: Api, { flow, json }: FlowFlags): Promise<void> {
  const flows = flow === undefined ? await api.flows.list(HERE) : [await api.flows.get({ ...HERE, flow })];
  if (json) printJson({ flows: flows.map(statusJson) });
  else print(flows.map(statusText).join('\n\n') || NO_FLOWS);
  if (flow !== undefined && flows[0]?.problem) process.exitCode = EXIT.badInput;
}

function statusJson({ name, template, problem, status, unfinished }: FlowEntry): object {
  const run = unfinished ? { id: unfinished.id, status: unfinished.status, needsYou: unfinished.needsYou } : null;
  return { name, template, error: problem, loops: status, run };
}

function statusText({ name, template, problem, status, unfinished }: FlowEntry): string {
  const widthOf = (key: 'loop' | 'stage'): number => Math.max(...status.map((each) => each[key].length)) + 2;
  const linesOf = ({ loop, stage, active, completed, total, agents = [] }: LoopStatus): string[] => [
    `${loop.padEnd(widthOf('loop'))}${stage.padEnd(widthOf('stage'))}${completed}/${total}${active === 'none' ? '' : `  ${active}`}`,
    ...agents.map((agent) => `  ${agent.name}: ${agent.activeTask} (${agent.stage})`),
  ];
  const title = [`${name}${template ? ` (${template})` : ''}`, unfinished && statusWords(unfinished)];
  return `${title.filter(Boolean).join(' · ')}\n${indented(problem ?? status.flatMap(linesOf).join('\n'))}`;
}
