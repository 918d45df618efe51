// The agent of the sample and of rehearsals. It follows a script, not a model, but keeps to the same contract as any other.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentResult } from '../../../core/run/events';
import { aside, said, toolOutcome, usedTool } from '../story';
import { CUE_VARIABLE, type Cue } from './cue';

const FILE = 'leap-year.js';
const RULE = /return (.*);/;
const BEAT_MS = 450;

async function show(story: string, beatMs: number = BEAT_MS): Promise<void> {
  process.stdout.write(story);
  await sleep(beatMs);
}

async function work(prompt: string): Promise<AgentResult> {
  if (!existsSync(FILE)) {
    return {
      status: 'question',
      question: 'I am a script that only knows the sample project. Choose a real agent in Settings.',
    };
  }
  // Only the engine's feedback mentions this year, so the second try really depends on it.
  const sawFailure = prompt.includes('2000 is a leap year');
  const rule = sawFailure
    ? 'year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0)'
    : 'year % 4 === 0 && year % 100 !== 0';
  const source = readFileSync(FILE, 'utf8');

  await show(
    said(sawFailure ? 'The tests say that I broke the year 2000. Another look.' : 'I will start with the function.'),
  );
  await show(usedTool('Read', FILE) + toolOutcome(source, false));
  await show(
    said(
      sawFailure ? 'Every fourth century is a leap year after all.' : 'It misses that centuries are not leap years.',
    ),
  );
  writeFileSync(FILE, source.replace(RULE, `return ${rule};`));
  await show(usedTool('Edit', FILE) + toolOutcome(`- ${source.match(RULE)?.[0]}\n+ return ${rule};`, false));
  await show(said(sawFailure ? 'That covers all three rules.' : 'Done. I am sure that is right.'));
  return {
    status: 'done',
    summary: sawFailure
      ? 'Centuries are leap years only when they divide by 400.'
      : 'Centuries are no longer leap years.',
    commit_message: 'Apply the century rules to leap years',
  };
}

async function play({ story, beatMs, files, result, exitCode }: Cue): Promise<void> {
  for (const part of story) await show(part, beatMs);
  for (const [path, content] of Object.entries(files)) writeFileSync(path, content);
  if (result) writeFileSync(resultPath, JSON.stringify(result));
  process.exitCode = exitCode;
}

const { RALPH_RESULT: resultPath = 'result.json', [CUE_VARIABLE]: cue } = process.env;
if (cue) {
  await play(JSON.parse(cue));
} else {
  const prompt = await text(process.stdin);
  await show(aside('Scripted agent · a stand-in that uses no AI, account or network'));
  writeFileSync(resultPath, JSON.stringify(await work(prompt)));
}
