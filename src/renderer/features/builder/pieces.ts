import {
  Bot,
  FlaskConical,
  GitCommitHorizontal,
  Hammer,
  History,
  ListChecks,
  ListTree,
  type LucideIcon,
  NotebookPen,
  Repeat,
  ScanSearch,
  UserCheck,
} from 'lucide-react';
import type { NewLoop, Values } from '../../../core/builder/draft';

/** Something that the palette offers. */
export type Piece = { title: string; about: string; icon: LucideIcon } & ({ loop: NewLoop } | { stage: Values });

function prompt(opening: string, heading = 'Task'): string {
  return `${opening}\n\n## ${heading}\n\n{{TASK}}\n`;
}

const WORK = {
  name: 'work',
  prompt: 'Do what the task asks, and no more. If it leaves open something that matters, ask.',
};

const REVIEW = {
  name: 'review',
  role: 'reviewer',
  prompt:
    'Read the changes themselves, in the files and the latest commits, not what was reported of them. Do ' +
    'they do what the task asks? Look for wrong behaviour at the edges, errors that go unhandled, and ' +
    'tests that cannot fail. Confirm each finding, and give its file and line.',
  read_only: true,
  findings: true,
  max_visits: 3,
  on_limit: 'ask',
};

/** What a stage is put into when it is dropped outside any loop. */
export function loopAround(stage: Values): NewLoop {
  return {
    name: 'New loop',
    prompt: prompt('You are working on this project. Read the code that the task touches before you change it.'),
    values: { items: true, stages: [stage] },
  };
}

export const LOOP_PIECES: Piece[] = [
  {
    title: 'Plan',
    about: 'Splits work into tasks',
    icon: ListTree,
    loop: {
      name: 'Plan',
      prompt: prompt(
        'You are planning work that others will do. They will see your tasks, and nothing of your thinking.',
        'Request',
      ),
      values: {
        items: true,
        id_prefix: 'REQUEST',
        scratch: true,
        stages: [
          {
            name: 'explore',
            role: 'planner',
            prompt:
              'Find the code that the request touches, and how it is tested. If the request can be read in two ways ' +
              'that users would tell apart, ask.',
          },
          {
            name: 'split',
            role: 'planner',
            prompt:
              'Write the fewest tasks that cover the request, each small enough for one sitting and each leaving ' +
              'the project working. Name the files, and say how to tell that it is done. Tasks that change the same ' +
              'file need one another.',
            produces: true,
          },
        ],
      },
    },
  },
  {
    title: 'Build',
    about: 'Codes until checks pass',
    icon: Hammer,
    loop: {
      name: 'Build',
      prompt: prompt('You are making one change to this project. Follow the conventions of the code around it.'),
      values: {
        items: true,
        stages: [
          {
            name: 'build',
            role: 'developer',
            prompt: `Make the change, with a test that would fail without it. These have to pass, and may not be weakened:

{{CHECKS}}
`,
            check: 'all',
            commit: true,
          },
        ],
      },
    },
  },
  {
    title: 'Test-first',
    about: 'A failing test, then code',
    icon: FlaskConical,
    loop: {
      name: 'Test-first',
      prompt: prompt('You are adding one behaviour to this project, and its test comes first.'),
      values: {
        items: true,
        stages: [
          {
            name: 'write-test',
            role: 'developer',
            prompt:
              'Write a test of the behaviour, in a file apart from the code, and change nothing else. Run it: it ' +
              'has to fail because the behaviour is missing, and for no other reason.',
            check: { run: 'tests', expect: 'fail' },
            max_visits: 4,
          },
          {
            name: 'make-it-pass',
            role: 'developer',
            prompt:
              'Write the simplest code that makes the test pass for any such input, then tidy what you touched. The ' +
              'test is locked. If it is wrong, ask.',
            freeze: 'write-test',
            check: 'all',
            commit: true,
          },
        ],
      },
    },
  },
  {
    title: 'Review and fix',
    about: 'Until a review passes',
    icon: ScanSearch,
    loop: {
      name: 'Review and fix',
      prompt: prompt('The task below has been worked on. You are making sure that it was done well.'),
      values: {
        items: true,
        id_prefix: 'REVIEW',
        stages: [
          { ...REVIEW, on_fail: 'fix', next: 'end' },
          {
            name: 'fix',
            role: 'developer',
            prompt:
              'Confirm each finding of the review, then mend its cause, with a test where one can show it. Where a ' +
              'finding is mistaken, change nothing and say why.',
            check: 'all',
            commit: true,
            next: 'review',
          },
        ],
      },
    },
  },
  { title: 'Blank loop', about: 'Start from nothing', icon: Repeat, loop: loopAround(WORK) },
  {
    title: 'Classic loop',
    about: 'One prompt, repeated',
    icon: History,
    loop: {
      name: 'Classic',
      prompt: `Read this loop's tracker.md, under .ralph-flow/{{APP_NAME}}. Take the first box that is not ticked, do that work, check it, and tick the box. Do one box, then stop. If there are no boxes yet, ask what should be done, and list it as boxes.

When every box is ticked, end your message with this, on a line of its own:

<promise>ALL DONE</promise>
`,
      values: { completion: 'ALL DONE', stages: ['work'] },
    },
  },
];

export const STAGE_PIECES: Piece[] = [
  { title: 'Agent', about: 'An agent works, with your instructions', icon: Bot, stage: WORK },
  {
    title: 'Write up',
    about: 'An agent writes a document',
    icon: NotebookPen,
    stage: {
      name: 'write-up',
      prompt:
        'Write for someone who will not read the code. Put what matters most first, and say plainly what is still open.',
      document: 'Report',
    },
  },
  {
    title: 'Run checks',
    about: 'The project’s checks have to pass',
    icon: ListChecks,
    stage: { name: 'run-checks', agent: false, check: 'all' },
  },
  { title: 'Review', about: 'An agent reviews the work, and may send it back', icon: ScanSearch, stage: REVIEW },
  {
    title: 'Ask me',
    about: 'Waits until you approve',
    icon: UserCheck,
    stage: { name: 'ask-me', agent: false, approve: 'Is this what you wanted?' },
  },
  {
    title: 'Commit',
    about: 'Saves the work in git',
    icon: GitCommitHorizontal,
    stage: { name: 'commit', agent: false, commit: true },
  },
];
