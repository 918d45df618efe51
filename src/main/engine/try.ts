import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loopOf, stageOf } from '../../core/flow/flow';
import { postsToApi, trackerSourceOf } from '../../core/flow/source';
import { agentTitle, costOf } from '../../core/run/agents';
import type { Outcome, TryFailure } from '../../core/run/events';
import { tryNumberOf } from '../../core/run/task';
import { dollarWords, durationWords } from '../../core/run/words';
import { billedEnvironment } from '../agents/billing';
import { loadPricing } from '../agents/prices';
import { absenceOf, adapterOf } from '../agents/registry';
import { EVENTS_VARIABLE, eventsFolder } from '../agents/shared/hook-events';
import { keepPlain } from '../system/plain-files';
import { makePrivateFolder, PRIVATE_FILE } from '../system/private-files';
import { tidyingAfter } from '../workspace/after-process';
import { diffSoFar } from '../workspace/inspection';
import { closeOwnTry, openTry } from '../workspace/open-try';
import { taskEnvironment, workFolder } from '../workspace/places';
import { trackerContract } from './classic/contract';
import { jobFolder, promptPath, type StepContext } from './context';
import { logOfFailure } from './failure-log';
import { type JobEnd, runJob } from './job';
import { withEditedPrompts } from './prompts/edited';
import { buildPrompt, type PromptSources } from './prompts/prompt';
import { lendScreenshots, takeBackScreenshots } from './prompts/screenshots';
import { readWritten } from './prompts/written';
import { requestFor, resultFileContract, type TryStep } from './try-terms';
import { TryWatch } from './try-watch';

const COMMAND_NOT_FOUND = 127;
const TAKEN_OVER =
  'The person has interrupted you and is now at this terminal. Say in a sentence or two where you stand, then wait for them. Write no result file: you will be told when to carry on by yourself.';
const FINISHED = { status: 'done', summary: 'The person ended this try.' };

/** One agent's try, with the files that it left, however it ended. */
export async function takeTry(context: StepContext, step: TryStep): Promise<Outcome> {
  if (!context.task.work) return runAgent(context, step);
  await openTry(context, step.session);
  const outcome = await runAgent(context, step);
  const findings = await closeOwnTry(context);
  if (findings || outcome.type !== 'turn-ended') return { ...outcome, ...findings };
  const failure = { kind: 'crash' as const, message: 'Its copy of the project was deleted' };
  return { ...outcome, result: undefined, failure, isLost: true };
}

/** Only the result file that it writes in this very job can make a try count. */
async function runAgent(context: StepContext, step: TryStep): Promise<Outcome> {
  const { state, task } = context;
  const absence = absenceOf(step.agent, state.settings, context.env);
  if (absence) return { type: 'turn-ended', failure: { kind: 'missing', message: absence }, tools: {} };

  const folder = jobFolder(context.runFolder, step.session);
  // A folder of its own, so that the agent is given nothing else of the job to write to.
  const resultFolder = join(folder, 'result');
  const resultPath = join(resultFolder, 'result.json');
  makePrivateFolder(resultFolder);

  const loop = loopOf(state.spec.flow, task.loop);
  const adapter = adapterOf(step.agent);
  const { person } = context;
  const isInteractive = step.isTakeover || stageOf(state.spec.flow, task).interactive;
  const tui = isInteractive && person?.canAttend(loop) ? adapter.tui : undefined;
  if (step.isTakeover && !tui) return { type: 'step-interrupted', conversation: step.resume };
  // A conversation that never came to a result may not have taken in its first prompt.
  const isResumed = state.jobs.some((each) => step.resume && each.conversation === step.resume && each.result);
  const images = lendScreenshots(context, resultFolder);
  const prompt =
    step.isTakeover && step.resume
      ? TAKEN_OVER
      : await promptFor(context, {
          resultPath,
          isInteractive: tui !== undefined,
          isResumed,
          images,
          log: await logOfFailure(context, resultFolder),
        });
  writeFileSync(promptPath(folder), prompt, PRIVATE_FILE);

  const tracker = trackerSourceOf(loop);
  const contract = tracker ? trackerContract(context, tracker, prompt) : resultFileContract(context, resultPath);
  const cwd = workFolder(context);
  const terms = tui?.startsAfresh && !step.isTakeover ? { ...step, resume: undefined } : step;
  const given = tui ? { ...terms, budgetUsd: undefined } : terms;
  const paths = { cwd, folder, promptFile: promptPath(folder), resultFolder, images };
  const request = contract.amend(requestFor(context, given, paths));
  const tuiReader = tui?.reader(request);
  const reader = tuiReader ?? adapter.reader?.(request);
  const watch: TryWatch | undefined =
    reader &&
    new TryWatch(context, terms, {
      reader,
      cwd,
      pricing: costOf(step.agent) === 'unknown' ? () => undefined : await loadPricing(),
      isAttended: tui !== undefined,
      keepsBudget: adapter.keepsBudget && !tui,
      hasResult: () => existsSync(resultPath),
    });
  const command = (tui ?? adapter).command(request);
  for (const [path, text] of Object.entries(command.files ?? {})) writeFileSync(path, text, PRIVATE_FILE);
  makePrivateFolder(eventsFolder(folder));
  const restPort = postsToApi(loop) && (await context.restPort());
  const tidy = tidyingAfter(context);
  const end = await runJob(context, {
    ...command,
    id: step.session,
    title: `${task.title} · ${task.stage} · try ${tryNumberOf(task)}`,
    cwd,
    env: {
      ...billedEnvironment(step.agent, state.settings, taskEnvironment(context)),
      ...command.env,
      ...(tui && { [EVENTS_VARIABLE]: eventsFolder(folder) }),
      RALPH_RESULT: resultPath,
    },
    wants: { agent: step.agent, writable: [resultFolder, eventsFolder(folder)], ports: restPort ? [restPort] : [] },
    input: command.input ?? promptPath(folder),
    readLine: watch && !tui ? (line) => watch.read(line) : undefined,
    pieces: reader?.pieces,
    verdict: watch && (() => watch.verdict()),
    closed: (exitCode) => watch?.close(exitCode),
    attendance: person &&
      tuiReader && {
        person,
        reader: tuiReader,
        take: (events) => watch?.take(events),
        isOver: () => !step.isTakeover && contract.isOver(watch?.report().finalMessage),
      },
  }).finally(() => {
    tidy();
    keepPlain(resultFolder);
    takeBackScreenshots(resultFolder);
    rmSync(eventsFolder(folder), { recursive: true, force: true });
  });

  const report = costOf(step.agent) === 'unknown' ? undefined : watch?.report();
  const { tools = {}, conversation, failure: reported } = report ?? {};
  const usage = costOf(step.agent) === 'free' ? { costUsd: 0, inputTokens: 0, outputTokens: 0 } : watch?.usage();
  // However a takeover ends, the agent carries on from there by itself.
  if (end.cause === 'stop' || step.isTakeover)
    return { type: 'step-interrupted', usage, conversation: conversation ?? step.resume };
  if (end.cause === 'exit' && tuiReader?.state() === 'starting') {
    // Such as a refusal to trust the folder. Another attempt would only ask again.
    const message = `${agentTitle(step.agent)} closed before it began. Its last words: ${lastLineOf(end)}`;
    return { type: 'turn-ended', failure: { kind: 'missing', message }, usage, tools };
  }
  // The person's word stands in for the agent's. The stage's other demands, and its checks, still hold.
  if (end.cause === 'finish' && !existsSync(resultPath))
    writeFileSync(resultPath, JSON.stringify(FINISHED), PRIVATE_FILE);
  const found = await contract.read(end, report);
  // An agent that gave up after being denied a tool has a question for the person, whatever it called it.
  if ('result' in found && (found.result.status === 'done' || reported?.kind !== 'denied')) {
    return { type: 'turn-ended', result: found.result, usage, tools, conversation };
  }
  const failure: TryFailure =
    end.cause === 'budget' || reported?.kind === 'over-budget'
      ? { kind: 'over-budget', message: `The try used up its budget of ${dollarWords(step.budgetUsd ?? 0)}` }
      : (reported ?? failureOf(context, agentTitle(step.agent), end, 'lack' in found ? found.lack : ''));
  return { type: 'turn-ended', failure, usage, tools, conversation };
}

async function promptFor(
  context: StepContext,
  agentTry: Pick<PromptSources, 'resultPath' | 'isInteractive' | 'isResumed' | 'log' | 'images'>,
): Promise<string> {
  const { task, brief } = context;
  const state = brief ? context.state : withEditedPrompts(context.state, task);
  const { text, written, ...sources } = brief?.written ?? readWritten(state, task);
  const stage = stageOf(state.spec.flow, task);
  const wantsDiff = [written, stage.prompt, stage.firstPrompt, stage.retryPrompt].join().includes('{{DIFF}}');
  const diff = wantsDiff ? await diffSoFar(context) : '';
  return buildPrompt(state, { ...task, text }, { ...agentTry, ...sources, written, diff });
}

function lastLineOf({ excerpt }: JobEnd): string {
  return excerpt.slice(excerpt.lastIndexOf('\n') + 1).slice(0, 300);
}

function failureOf({ state, task }: StepContext, agent: string, end: JobEnd, lack: string): TryFailure {
  if (end.cause === 'idle') {
    return {
      kind: 'timeout',
      message: `${agent} was silent for ${durationWords(state.settings.idleTimeoutMs)} and was ended`,
    };
  }
  if (end.cause === 'total') {
    return {
      kind: 'timeout',
      message: `${agent} ran past its time limit of ${durationWords(task.timeoutMs ?? state.settings.timeoutMs)}`,
    };
  }
  if (end.exitCode === 0 || end.cause === 'over' || end.cause === 'finish')
    return { kind: 'no-result', message: `${agent} ${lack}` };
  const lastLine = lastLineOf(end);
  if (end.exitCode === COMMAND_NOT_FOUND)
    return { kind: 'missing', message: `${agent} could not be started: ${lastLine}` };
  return {
    kind: 'crash',
    message: `${agent} exited with code ${end.exitCode} and ${lack}${lastLine && ` (${lastLine})`}`,
  };
}
