import { Eye, EyeOff, GitMerge, RefreshCw, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Pull } from '../../../core/run/pulls/model';
import { proofOfPull } from '../../../core/run/pulls/proof';
import { isEnded } from '../../../core/run/pulls/pull';
import { api } from '../../store/api';
import { useAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Confirm } from '../../ui/Dialog';
import { useRunContext } from '../run/context';

/** A button that has two ways is one button, so that it keeps the focus. */
export function PullActions({ pull }: { pull: Pull }): ReactNode {
  const { state, ref } = useRunContext();
  if (isEnded(pull) || state.discarded) return null;
  const isWatched = !pull.isUnwatched;
  const note = (): string | undefined => {
    if (!isWatched) return 'It is left as it is: nothing is sent, mended or merged.';
    if (pull.isMergeAsked) return 'It will be merged as soon as its checks pass.';
    return state.settings.mergesPull
      ? 'It will be merged once it is verified and its checks pass, unless you stop watching it.'
      : undefined;
  };
  return (
    <div className="wrap">
      {isWatched && pull.number !== undefined && <Merge pull={pull} />}
      {isWatched && (
        <Button size="small" icon={RefreshCw} title="Ask the server where it stands" act={() => api.pulls.look(ref)}>
          Look now
        </Button>
      )}
      <Button
        size="small"
        icon={isWatched ? EyeOff : Eye}
        act={() => api.pulls.watch({ ...ref, pull: pull.branch, isWatched: !isWatched })}
      >
        {isWatched ? 'Stop watching' : 'Watch it again'}
      </Button>
      <span className="faint">{note()}</span>
    </div>
  );
}

function Merge({ pull }: { pull: Pull }): ReactNode {
  const { state, ref } = useRunContext();
  const [isConfirming, setConfirming] = useState(false);
  const ask = useAction((isAsked: boolean) => api.pulls.merge({ ...ref, pull: pull.branch, isAsked }));
  return (
    <>
      <Button
        size="small"
        icon={pull.isMergeAsked ? Undo2 : GitMerge}
        busy={ask.busy}
        onClick={() => (pull.isMergeAsked ? ask.run(false) : setConfirming(true))}
      >
        {pull.isMergeAsked ? 'Do not merge' : 'Merge'}
      </Button>
      {isConfirming && (
        <Confirm
          title={`Merge pull request #${pull.number}?`}
          action="Merge it"
          onConfirm={() => ask.run(true)}
          onClose={() => setConfirming(false)}
        >
          {!proofOfPull(state, pull).isVerified && 'Not all of its work is verified. '}
          It goes into “{state.base?.branch}”, for your whole team, as soon as its checks pass. If they pass already, or
          it has none, that is within a minute. Until it happens you can take this back.
        </Confirm>
      )}
    </>
  );
}
