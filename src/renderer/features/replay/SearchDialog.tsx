import { useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Hit, MAX_HITS } from '../../../core/api/replay';
import { countWords } from '../../../core/run/words';
import { queries } from '../../store/queries';
import { useSettled } from '../../store/useSettled';
import { Dialog } from '../../ui/Dialog';
import { TextField } from '../../ui/Field';
import { Empty, Loading } from '../../ui/Placeholder';
import { timerWords } from '../../ui/words';
import { useReplayContext, useRunContext } from '../run/context';
import { jobTitle } from '../run/jobWords';

const SOURCES: Record<Hit['source'], string> = { terminal: 'Terminal', prompt: 'Prompt', result: 'Result' };

interface SearchDialogProps {
  query: string;
  onQuery: (query: string) => void;
  /** The playhead has been moved to a place in this job's terminal. */
  onShow: (session: number) => void;
  onClose: () => void;
}

export function SearchDialog({ query, onQuery, onShow, onClose }: SearchDialogProps): ReactNode {
  const {
    ref: { project, run },
    openTry,
  } = useRunContext();
  const { whole, playhead, seek } = useReplayContext();
  const isSettled = useSettled(query) === query;
  const { data, error } = useQuery(
    queries.replay.search.queryOptions({ input: { project, run, query }, enabled: isSettled && query.trim() !== '' }),
  );
  const hits = data?.toSorted((a, b) => a.at - b.at);

  const go = (hit: Hit | undefined): void => {
    if (!hit) return;
    onClose();
    playhead.setState({ isPlaying: false });
    seek(hit.at);
    if (hit.source === 'terminal') onShow(hit.session);
    else openTry?.(hit.session, hit.source);
  };
  const count = hits && (hits.length < MAX_HITS ? countWords(hits.length, 'place') : `The first ${MAX_HITS} places`);
  return (
    <Dialog title="Search this run" wide onClose={onClose}>
      <TextField
        label="Text to find"
        hint={count ?? 'In the terminals, the prompts and the results'}
        error={error?.message}
        autoFocus
        maxLength={200}
        value={query}
        onChange={onQuery}
        onKeyDown={({ key }) => key === 'Enter' && go(hits?.[0])}
      />
      <div className="replay-hits">
        {query.trim() && !hits && !error && <Loading />}
        {hits?.length === 0 && <Empty icon={SearchX} title="Nothing in this run says that" />}
        {hits?.map((hit, position) => {
          const [before, match, after] = hit.excerpt;
          const job = whole.jobs[hit.session - 1];
          return (
            <button key={position} type="button" className="pressable" onClick={() => go(hit)}>
              <span className="faint truncate">
                {timerWords(hit.at - whole.startedAt)} · {SOURCES[hit.source]} · {job && jobTitle(whole, job)}
              </span>
              <span className="mono truncate">
                {before}
                <mark>{match}</mark>
                {after}
              </span>
            </button>
          );
        })}
      </div>
    </Dialog>
  );
}
