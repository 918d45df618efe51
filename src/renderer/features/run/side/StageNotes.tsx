import type { ReactNode } from 'react';
import { SEVERITIES, type Severity } from '../../../../core/flow/flow';
import { bullets } from '../../../../core/formats/markdown';
import type { Review } from '../../../../core/run/events';
import { noteText } from '../../../../core/run/notes';
import type { Note, Task } from '../../../../core/run/task';
import { Few } from '../../../ui/Few';
import { Markdown } from '../../../ui/Markdown';
import { Output } from '../../../ui/Output';
import { Section } from '../../../ui/Page';
import { Badge, type Tone } from '../../../ui/Status';
import { DocumentLine } from './Documents';
import './StageNotes.css';

const TONES: Record<Severity, Tone> = { Critical: 'bad', Important: 'attention', Minor: 'neutral' };

/** What each stage's try came to, in order, and what the person answered. */
export function StageNotes({ task: { notes, answers } }: { task: Task }): ReactNode {
  return (
    <>
      {notes.length > 0 && (
        <Section title="Stage by stage">
          <Few rows={[...notes.entries()]} first={12}>
            {([position, note]) => <StageNote key={position} note={note} />}
          </Few>
        </Section>
      )}
      {answers.length > 0 && (
        <Section title="Your answers">
          <Few rows={[...answers.entries()]}>
            {([position, { question, answer }]) => (
              <div key={position}>
                <p className="faint prose">{question}</p>
                <p className="prose">{answer}</p>
              </div>
            )}
          </Few>
        </Section>
      )}
    </>
  );
}

function StageNote({ note }: { note: Note }): ReactNode {
  const { stage, status, review, expectedFailure, document } = note;
  return (
    <article className="stage-note column" aria-label={`Stage ${stage}`}>
      <h3 className="row">
        {stage}
        {status === 'fail' && <Badge tone="bad">Failed</Badge>}
      </h3>
      <Markdown>{noteText({ ...note, review: undefined, expectedFailure: undefined })}</Markdown>
      {expectedFailure && (
        <>
          <p className="caption">The check failed, as it had to</p>
          <Output label="The expected failure">{expectedFailure}</Output>
        </>
      )}
      {review && <ReviewNote review={review} />}
      {document && <DocumentLine document={document} />}
    </article>
  );
}

function ReviewNote({ review: { findings, strengths } }: { review: Review }): ReactNode {
  const sorted = SEVERITIES.flatMap((severity) => findings.filter((finding) => finding.severity === severity));
  return (
    <>
      <p className="caption">{sorted.length > 0 ? 'Findings' : 'No findings'}</p>
      <Few rows={[...sorted.entries()]} first={20}>
        {([position, { severity, title, text }]) => (
          <div key={position} className="finding">
            <p className="prose">
              <Badge tone={TONES[severity]}>{severity}</Badge> <strong>{title}</strong>
            </p>
            <Markdown>{text}</Markdown>
          </div>
        )}
      </Few>
      <p className="caption">Strengths</p>
      <Markdown>{bullets(strengths)}</Markdown>
    </>
  );
}
