// The questions about files and branches that only the person can answer, and what each answer leads to.
import { paragraphs } from '../formats/markdown';
import type { Hold, LeftOut, Resolution } from './events';
import { together } from './permits';
import { sendToMend } from './routes';
import { sandboxQuestion } from './sandbox';
import type { RunState } from './state';
import type { Question, Task } from './task';
import { type Choice, choice } from './transitions';
import { targetOf } from './work';

export const LEFT_OUT_WORDS: Record<LeftOut['why'], string> = {
  ignored: 'the project is set to ignore it',
  large: 'it is larger than 10 MB',
  repository: 'it belongs to another project',
  secret: 'it looks like a secret',
};

const SET_ASIDE = 'Your version of each file is saved beside it, with ".mine" added to its name.';

export function questionOf(state: RunState, task: Task, hold: Hold): Question {
  switch (hold.kind) {
    case 'edits':
      return editsQuestion(task, hold.files);
    case 'left-out':
      return leftOutQuestion(hold.files);
    case 'destination':
      return destinationQuestion(state, hold);
    case 'sandbox':
      return sandboxQuestion(hold.text, together(hold.permits), hold.output);
    case 'cannot-check': {
      const anyway = choice('Go on anyway', 'The task is meant to make this check work.', { choice: 'go-on' });
      return { ...hold, options: [anyway] };
    }
  }
}

function editsQuestion({ title, phase, pull }: Task, files: string[]): Question {
  const output = files.join('\n');
  if (pull && phase === 'merge') {
    return {
      kind: 'edits',
      text: `"${title}" builds on work of yours in these files that your team does not have yet. Share that work first, or say that it may go along.`,
      output,
      options: [
        choice('Let it go along', 'The pull request may then hold what you wrote in these files.', {
          choice: 'commit',
          files,
        }),
      ],
    };
  }
  if (phase !== 'land') {
    return {
      kind: 'edits',
      text: `"${title}" is finished, but it builds on your own changes to the same lines, which are not in the project's history yet.`,
      output,
      options: [
        choice(
          'Save my changes, then the task',
          'Your changes to these files go into the history in your name, and the task follows them.',
          { choice: 'commit-edits', files },
        ),
        choice("Use the task's version", `It is added, with whatever it kept of your lines. ${SET_ASIDE}`, {
          choice: 'take-theirs',
          files,
        }),
      ],
    };
  }
  return {
    kind: 'edits',
    text: `"${title}" is finished, but it changed the same lines as your own changes, which are not in the project's history yet.`,
    output,
    options: [
      choice('Keep my lines', 'The task is added, and where you both changed a line your folder keeps yours.', {
        choice: 'keep-mine',
        files,
      }),
      choice("Use the task's lines", SET_ASIDE, { choice: 'take-theirs', files }),
    ],
  };
}

function leftOutQuestion(leftOut: LeftOut[]): Question {
  const files = leftOut.map(({ path }) => path);
  const canCommit = leftOut.every(({ why }) => why === 'ignored' || why === 'large');
  return {
    kind: 'left-out',
    text: 'The agent made or changed files that the project’s history would not hold. They are kept. What should become of them?',
    output: leftOut.map(({ path, why }) => `${path} (${LEFT_OUT_WORDS[why]})`).join('\n'),
    options: [
      choice('Put them in my folder', `They arrive with the task, but stay out of the history. ${SET_ASIDE}`, {
        choice: 'copy',
        files,
      }),
      choice('Leave them out', 'They stay with this run until you delete it.', { choice: 'leave', files }),
      ...(canCommit
        ? [
            choice('Save them with the task', "They become part of the project's history. Secrets never do.", {
              choice: 'commit',
              files,
            }),
          ]
        : []),
    ],
  };
}

function destinationQuestion(state: RunState, { current, isGone }: Extract<Hold, { kind: 'destination' }>): Question {
  const target = targetOf(state);
  const onto = (branch: string, text: string): Choice =>
    choice(`Add it to ${branch}`, text, { choice: 'destination', branch });
  return {
    kind: 'destination',
    text: isGone
      ? `The branch ${target}, on which this run began, no longer exists.`
      : `You have left ${target}, and it no longer holds the work that this run built on.`,
    options: [
      ...(current ? [onto(current, 'That is the branch that you are on now.')] : []),
      ...(isGone ? [] : [onto(target, "Only the run's own work is added, and it is checked there first.")]),
      choice('Keep it apart', 'The work stays with this run, for you to add later.', {
        choice: 'destination',
      }),
    ],
  };
}

/** The task once the person has answered a question about files. */
export function resolve(
  state: RunState,
  task: Task,
  { kind, options = [], output }: Question,
  { accepted, text, choice }: { accepted: boolean; text: string; choice?: number },
): Task {
  const position = kind === 'left-out' ? (choice ?? Number(!accepted)) : accepted ? choice : undefined;
  const resolution = options[position ?? -1]?.resolution;
  if (resolution) return { ...task, resolutions: [...task.resolutions, resolution] };
  const reason = 'The person has changes of their own to the same lines. Do the task without touching those';
  return sendToMend(state, task, { reason, output: paragraphs([text, output]) });
}

/** The run once the person has said where its work goes. */
export function withDestination(state: RunState, resolution: Resolution | undefined): RunState {
  if (resolution?.choice !== 'destination') return state;
  if (!resolution.branch) return { ...state, deliver: 'branch' };
  // Wherever that branch stands now is where they want the work.
  return { ...state, target: resolution.branch, tip: undefined };
}
