import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { type LoopOutline, type SkillEntry, skillReason } from '../../../core/api/loop';
import { dollarWords } from '../../../core/run/words';
import { Code } from '../../ui/Output';
import { Badge } from '../../ui/Status';
import { budgetOf, type LoopOptions } from './loopOptions';

/** The verify loop's rows in "What will run". */
export function LoopTerms({ outline, options }: { outline?: LoopOutline; options: LoopOptions }): ReactNode {
  const { linear, brief, attachments, fullPrep, resume } = options;
  const { usd = outline?.budget, error } = budgetOf(options);
  const terms = [
    !error && usd && `Up to ${dollarWords(usd)} a try`,
    fullPrep && 'reviewed before it lands',
    !resume && 'each try starts afresh',
  ];
  const context = [
    ...(linear.trim() ? [`Linear: ${linear}`] : []),
    ...(brief.trim() ? [`Brief: ${brief}`] : []),
    ...attachments.map(({ name }) => name),
  ];
  return (
    <>
      <dt title="Advice that is added to the agent’s prompt">Skills</dt>
      <dd>
        <SkillBadges skills={outline?.skills ?? []} />
      </dd>
      {context.length > 0 && (
        <>
          <dt>Context</dt>
          <dd>
            {context.map((source) => (
              <Code key={source}>{source}</Code>
            ))}
          </dd>
        </>
      )}
      <dt>Options</dt>
      <dd>
        {error && <Badge tone="bad">The budget is not an amount</Badge>}
        {terms.filter(Boolean).join(' · ')}
      </dd>
    </>
  );
}

/** Those that the task's own words call for stand out. */
export function SkillBadges({ skills }: { skills: SkillEntry[] }): ReactNode {
  return (
    <ul className="skills wrap" aria-label="Skills">
      {skills.map((skill) => (
        <li key={skill.name} title={`${skill.description} (${skillReason(skill)})`.trim()}>
          <Badge tone={skill.matches.length ? 'info' : 'neutral'}>
            <Check />
            {skill.name}
            {skill.path && ' (yours)'}
          </Badge>
        </li>
      ))}
    </ul>
  );
}
