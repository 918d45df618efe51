import type { ReactNode } from 'react';
import type { Doubt } from '../../../core/proof/proof';
import { DOUBT_WORDS } from '../../../core/proof/words';
import type { Question } from '../../../core/run/task';
import { Few } from '../../ui/Few';
import { Output } from '../../ui/Output';
import { Section } from '../../ui/Page';
import { FramedPatch } from '../run/side/Patch';
import { TestName } from './TestLine';

/** On the card of a `weakened` question. One that was stored without its doubts has only a patch, as `output`. */
export function DoubtsInBrief({ question: { doubts, reason, output } }: { question: Question }): ReactNode {
  if (!doubts) return output && <FramedPatch>{output}</FramedPatch>;
  return (
    <>
      <Few rows={[...doubts.entries()]} first={10}>
        {([at, doubt]) => <Heading key={at} doubt={doubt} />}
      </Few>
      <Reason reason={reason} />
    </>
  );
}

/** Each test before and after, side by side. */
export function DoubtsInFull({ question: { doubts, reason, patch, output } }: { question: Question }): ReactNode {
  if (!doubts) return output && <FramedPatch>{output}</FramedPatch>;
  return (
    <div className="doubts stack">
      <Reason reason={reason} />
      <Few rows={[...doubts.entries()]} first={10}>
        {([at, doubt]) => <Comparison key={at} doubt={doubt} />}
      </Few>
      {patch && (
        <Section title="The change itself">
          <FramedPatch>{patch}</FramedPatch>
        </Section>
      )}
    </div>
  );
}

function Heading({ doubt }: { doubt: Doubt }): ReactNode {
  return (
    <div className="test-line">
      <strong>
        <TestName {...doubt} />
      </strong>
      <span className="soft">{DOUBT_WORDS[doubt.why]}.</span>
    </div>
  );
}

function Reason({ reason }: { reason?: string }): ReactNode {
  return (
    <div className="test-line">
      <span className="caption">The agent says</span>
      {reason ? <Output label="The agent's reason">{reason}</Output> : <p className="soft">It gave no reason.</p>}
    </div>
  );
}

function Comparison({ doubt }: { doubt: Doubt }): ReactNode {
  const { name, why, before, after, message } = doubt;
  // Its text is known only from files that changed.
  const absent = why === 'lost' ? 'It is gone.' : 'No test of this name was found.';
  return (
    <article className="doubt stack" aria-label={name}>
      <Heading doubt={doubt} />
      {(before || after) && (
        <div className="doubt-sides abreast">
          {before && <Part title="Before" text={before} />}
          <Part title={before ? 'After' : 'The test'} text={after} absent={absent} />
        </div>
      )}
      {message && <Part title="How it fails" text={message} />}
    </article>
  );
}

function Part({ title, text, absent }: { title: string; text?: string; absent?: string }): ReactNode {
  return (
    <div className="test-line">
      <span className="caption">{title}</span>
      {text ? <Output label={title}>{text}</Output> : <p className="soft">{absent}</p>}
    </div>
  );
}
