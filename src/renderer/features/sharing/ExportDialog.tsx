import { type ReactNode, useState } from 'react';
import { EXTENSIONS, type ExportKind } from '../../../core/formats/shared-files';
import { findTask, type Job, type RunState } from '../../../core/run/state';
import { countWords } from '../../../core/run/words';
import { api, desktop } from '../../store/api';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { optionsOf, Select } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { toast } from '../../ui/Toasts';
import { folderName } from '../../ui/words';
import { useRunContext } from '../run/context';
import { jobName } from '../run/jobWords';

export const EXPORTS: Record<ExportKind, { title: string; about: string }> = {
  run: {
    title: 'Export the run',
    about: 'One file with its terminals, prompts and changes to your code. Anyone with Ralph Studio can replay it.',
  },
  session: { title: 'Export one terminal', about: 'One terminal as a .cast file, which any asciinema player plays.' },
  report: { title: 'Export a report', about: 'What landed and the evidence for it, in Markdown.' },
};

export function ExportDialog({ kind, onClose }: { kind: ExportKind; onClose: () => void }): ReactNode {
  const { state: shown, replay, ref } = useRunContext();
  const state = replay?.whole ?? shown;
  const [session, setJob] = useState(state.jobs.findLast((each) => each.kind === 'turn')?.id ?? 1);
  const save = async (): Promise<void> => {
    const words = state.spec.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['run'];
    const name = [...words.slice(0, 8), ...(kind === 'session' ? [session] : [])].join('-');
    const destination = await desktop.pickDestination(`${name}.${EXTENSIONS[kind]}`);
    if (!destination) return;
    const { file, masked, notices } = await api.sharing.export({ ...ref, kind, session, file: destination });
    onClose();
    const masking = masked
      ? `Known secrets were masked in ${countWords(masked, 'place')}.`
      : 'No known secret was in it.';
    toast(`${folderName(file)} was saved. ${masking}`, 'info', { label: 'Show', act: () => desktop.showFolder(file) });
    if (notices[0]) toast(notices.length > 1 ? `${notices[0]} So are ${notices.length - 1} more.` : notices[0], 'bad');
  };
  return (
    <Dialog title={EXPORTS[kind].title} onClose={onClose}>
      <p className="soft">{EXPORTS[kind].about}</p>
      {kind === 'session' && (
        <Select label="Terminal" value={session} onChange={(picked) => setJob(Number(picked))}>
          {optionsOf(state.jobs.map((each) => [each.id, nameOf(state, each)]))}
        </Select>
      )}
      <Notice tone="attention">
        Known secrets are masked: keys and tokens in the agents' environment, values in your .env files, and Ralph
        Studio's own. The output may hold others, so look through it before you share it.
      </Notice>
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" act={save}>
          Save as…
        </Button>
      </div>
    </Dialog>
  );
}

function nameOf(state: RunState, job: Job): string {
  const { id, item, stage, tryNumber } = job;
  return `${id}. ${findTask(state, item)?.title} · ${stage} · try ${tryNumber} · ${jobName(state, job)}`;
}
