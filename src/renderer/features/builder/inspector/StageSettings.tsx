import { type ReactNode, use } from 'react';
import type { Edit } from '../../../../core/builder/draft';
import { CHECK_CHOICES, type CheckChoice } from '../../../../core/flow/checks';
import { type Flow, type Loop, SEVERITIES, type Stage } from '../../../../core/flow/flow';
import { ROLES } from '../../settings/roles';
import { PLAN_FILE } from '../canvas/wiring';
import { withParts } from '../written';
import { Count, Group, Lines, linesOf, Many, type Options, Pick, Subject, Text, Toggle, useSet } from './controls';
import { Answers } from './Entries';
import { loopOptions, NameSetting } from './LoopSettings';

/** An empty command would not be a valid check. */
const EXAMPLE = { command: 'npm test' };
const CHECKS: Record<CheckChoice, string> = {
  all: 'All of the project’s checks',
  tests: 'The tests',
  quick: 'Lint and type check',
  lint: 'Lint',
  typecheck: 'Type check',
  build: 'The build',
};

interface StageProps {
  flow: Flow;
  loop: Loop;
  stage: Stage;
}

function named(names: string[], words: (name: string) => string = String): Options {
  return names.map((name) => [name, words(name)]);
}

export function StageSettings({ flow, loop, stage }: StageProps): ReactNode {
  const set = useSet();
  const names = loop.stages.map(({ name }) => name);
  const at = names.indexOf(stage.name);
  const others = named(names.toSpliced(at, 1), (name) => `Go to ${name}`);
  return (
    <>
      <NameSetting value={stage.name} />
      <Toggle field="agent" label="An agent works on it" value={stage.agent} off={false}>
        <Text
          field="prompt"
          label="Instructions"
          isLong
          placeholder="What should it do in this stage?"
          edits={(text) => [{ kind: 'prompt', loop: loop.key, stage: stage.name, text }]}
        />
      </Toggle>
      <Check stage={stage} />
      <Toggle field="approve" label="Wait for my approval">
        <Text
          field="approve"
          label="Question"
          placeholder="Optional"
          value={typeof stage.approve === 'string' ? stage.approve : ''}
          stored={(text) => text.trim() || true}
        />
      </Toggle>
      <Toggle field="commit" label="Commit the work">
        <Toggle
          field="commit_style"
          label="As a Conventional Commit"
          value={stage.commitStyle === 'conventional'}
          on="conventional"
        />
      </Toggle>
      <Pick
        field="on_fail"
        label="If it fails"
        value={stage.onFail === stage.name ? '' : stage.onFail}
        options={[['', 'Try this stage again'], ...others]}
      />
      <Group title="Routes and limits" openFor={['next']}>
        <Pick
          field="next"
          label="If it passes"
          options={[
            ['', at + 1 < names.length ? 'Go on to the next stage' : 'Finish, as the last stage'],
            ...others,
            ['end', 'Finish the task'],
          ]}
        />
        <Count field="max_visits" label="Tries at most" usual={10} />
        <Pick
          field="on_limit"
          label="After the last try"
          value={stage.onLimit}
          options={[
            ['fail', 'Give up on the task'],
            ['ask', 'Ask me'],
          ]}
          edits={(value) => [set('on_limit', value === 'ask' ? value : undefined)]}
        />
        <Text
          field="checkpoint"
          label="Checkpoint"
          mono
          hint="A name for the place reached after each try. A final _N is counted up."
        />
      </Group>
      <Group title="First and later tries" openFor={['first_prompt', 'retry_prompt', 'escalate_at', 'resume']}>
        <Text field="first_prompt" label="Also say on the first try" isLong stored={(text) => text || undefined} />
        <Text field="retry_prompt" label="Also say on later tries" isLong stored={(text) => text || undefined} />
        <Count field="escalate_at" label="Question its approach from try" usual="Never" min={2} />
        <Toggle field="resume" label="Remember earlier tries" hint="It goes on with the same conversation." />
      </Group>
      <Group title="Agent" openFor={['interactive', 'read_only', 'freeze', 'skills']}>
        <Text
          field="role"
          label="Role"
          placeholder="The default agent"
          hint="Settings says which agent has each role."
          suggestions={[...new Set([...ROLES.keys(), ...Object.keys(flow.roles)])]}
        />
        <Toggle field="read_only" label="It may not change files" />
        <Pick
          field="freeze"
          label="Locked files"
          options={[['', 'None'], ...named(names.toSpliced(at, 1), (name) => `Those that ${name} changed`)]}
        />
        <Toggle field="interactive" label="Let me type to it" hint="It runs in its own interface." />
        <Toggle field="skills" label="Give it skills" hint="Those that fit the task’s words are loaded." on={[]}>
          <Lines field="skills" label="Skills that always load" mono stored={(text) => linesOf(text) ?? []} />
        </Toggle>
      </Group>
      <Results flow={flow} loop={loop} stage={stage} />
    </>
  );
}

function Check({ stage: { check, fields } }: { stage: Stage }): ReactNode {
  const { values } = use(Subject);
  const set = useSet();
  const isCommand = !CHECK_CHOICES.some((choice) => choice === check?.run);
  const run = (text: string): Edit[] => [
    set('check', typeof values.check === 'string' ? text : withParts(values.check, { run: text })),
  ];
  const answers = named(Object.keys(fields), (name) => `The answer ${name}`);
  return (
    <Toggle field="check" label="Run checks" on="all">
      <Pick
        field="check"
        part="run"
        label="Which"
        value={isCommand ? '' : check?.run}
        options={[...Object.entries(CHECKS), ['', 'A command of my own']]}
        edits={(choice) => run(choice || EXAMPLE.command)}
      />
      {isCommand && (
        <Text
          field="check"
          part="run"
          main="run"
          label="Command"
          mono
          refuse={(text) => (text ? undefined : 'Give a command.')}
          edits={(text) => run(text.trim())}
        />
      )}
      <Toggle
        field="check"
        part="expect"
        main="run"
        label="They have to fail"
        hint="For a test that is written before its code."
        value={check?.expect === 'fail'}
        on="fail"
      />
      {(answers.length > 0 || check?.shows) && (
        <Pick
          field="check"
          part="shows"
          main="run"
          label="Their output has to contain"
          options={[['', 'Anything'], ...answers]}
        />
      )}
      {check?.expect === 'pass' && (
        <Toggle
          field="second_opinion"
          label="Get a second opinion"
          hint="Another agent writes tests from the task’s text, without seeing the change. It costs an extra try."
        />
      )}
      <Text
        field="check"
        part="junit"
        main="run"
        label="JUnit file"
        mono
        placeholder="Optional"
        hint="Where the check writes its results, from the project’s folder. The common test runners need none."
      />
    </Toggle>
  );
}

function Results({ flow, loop, stage: { produces, findings } }: StageProps): ReactNode {
  const { values } = use(Subject);
  const set = useSet();
  const receivers = flow.loops.filter((each) => each.taskFile);
  const follower = receivers.find(({ fedBy }) => fedBy.includes(loop.key));
  const inFile = { loop: undefined, file: PLAN_FILE };
  const sendTo = (key: string): Edit[] => [
    set('produces', withParts(values.produces, key ? { loop: key, file: undefined } : inFile, 'loop')),
  ];
  return (
    <Group title="What it hands in" openFor={['document', 'findings', 'produces', 'choose', 'fields']}>
      <Toggle
        field="document"
        label="A document"
        on="Report"
        edits={(isOn) => (isOn ? [set('document', 'Report')] : [set('document'), set('sections')])}
      >
        <Text field="document" label="Title" refuse={(text) => (text ? undefined : 'Give it a title.')} />
        <Lines field="sections" label="Headings that it has to have" />
      </Toggle>
      <Toggle field="findings" label="A review with findings">
        <Many
          field="findings"
          part="blocking"
          main="loop"
          label="Findings that count"
          value={findings?.blocking ?? []}
          options={named([...SEVERITIES])}
        />
        <Pick
          field="findings"
          part="loop"
          main="loop"
          label="What they do"
          options={[
            ['', 'Fail this stage'],
            ...receivers.map(({ key, name }): Options[number] => [key, `Become tasks of ${name}`]),
          ]}
        />
      </Toggle>
      <Toggle
        field="produces"
        label="New tasks"
        edits={(isOn) => (isOn ? sendTo(follower?.key ?? '') : [set('produces')])}
      >
        <Pick
          field="produces"
          part="loop"
          main="loop"
          label="They go to"
          options={[...loopOptions(receivers), ['', 'A file']]}
          edits={sendTo}
        />
        {produces?.file && (
          <Text field="produces" part="file" label="File" mono refuse={(text) => (text ? undefined : 'Name a file.')} />
        )}
        <div className="builder-pair abreast">
          <Count field="produces" part="min" main="loop" label="At least" usual={1} min={0} max={200} />
          <Count field="produces" part="max" main="loop" label="At most" usual={50} max={200} />
        </div>
        <Answers
          field="produces"
          part="fields"
          main="loop"
          label="Answers for each task"
          hint="Besides its title and text."
        />
      </Toggle>
      <Toggle field="choose" label="Alternatives for me to pick from">
        <div className="builder-pair abreast">
          <Count field="choose" part="min" label="At least" usual={2} min={2} max={10} />
          <Count field="choose" part="max" label="At most" usual={3} min={2} max={10} />
        </div>
      </Toggle>
      <Answers field="fields" label="Answers" hint="What the agent has to report besides a summary." />
    </Group>
  );
}
