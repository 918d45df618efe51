import { Copy, ExternalLink } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { hostOf } from '../../../core/forge/sites';
import type { DeviceCode, Site } from '../../../core/forge/types';
import { messageOf } from '../../../core/problem';
import { api, desktop } from '../../store/api';
import { Button } from '../../ui/Button';
import { copyText } from '../../ui/CopyButton';
import { Notice } from '../../ui/Notice';
import { StatusIcon } from '../../ui/Status';
import { clockWords } from '../../ui/words';

export function DeviceSignIn({ site, onSignedIn }: { site: Site; onSignedIn: () => Promise<void> }): ReactNode {
  const [isWaiting, setWaiting] = useState(false);
  const [failure, setFailure] = useState<string>();
  if (isWaiting) {
    const end = (reason?: string): void => {
      setFailure(reason);
      setWaiting(false);
    };
    return <Waiting site={site} onSignedIn={onSignedIn} onEnd={end} />;
  }
  return (
    <>
      <p className="soft">You get a short code to enter on {hostOf(site)}, in your browser.</p>
      {failure && <Notice tone="bad">{failure}</Notice>}
      <div className="row">
        <Button variant="primary" autoFocus onClick={() => setWaiting(true)}>
          {failure ? 'Get a new code' : 'Get a code'}
        </Button>
      </div>
    </>
  );
}

interface WaitingProps {
  site: Site;
  onSignedIn: () => Promise<void>;
  onEnd: (failure?: string) => void;
}

/** The forge is asked for as long as this is drawn. */
function Waiting({ site, onSignedIn, onEnd }: WaitingProps): ReactNode {
  const [given, setGiven] = useState<DeviceCode>();
  const address = site.url;
  const follow = useEffectEvent(async (at: string, signal: AbortSignal) => {
    try {
      for await (const update of await api.forges.signInByDevice({ address: at }, { signal })) {
        if ('code' in update) setGiven(update);
        else await onSignedIn();
      }
      if (!signal.aborted) onEnd();
    } catch (error) {
      if (!signal.aborted) onEnd(messageOf(error));
    }
  });
  useEffect(() => {
    const abort = new AbortController();
    void follow(address, abort.signal);
    return () => abort.abort();
  }, [address]);

  return (
    <>
      {given && (
        <div className="device-code stack framed">
          <p className="soft">Enter this code on {hostOf(site)}</p>
          <strong className="mono prose">{given.code}</strong>
          <div className="row">
            <Button icon={Copy} autoFocus onClick={() => copyText(given.code)}>
              Copy the code
            </Button>
            <Button variant="primary" icon={ExternalLink} act={() => desktop.openLink(given.url)}>
              Open the page
            </Button>
          </div>
        </div>
      )}
      <div className="row">
        <StatusIcon status="running" />
        <span className="grow soft" role="status">
          {given ? `Waiting. The code works until ${clockWords(given.expiresAt)}.` : 'Asking for a code…'}
        </span>
        <Button onClick={() => onEnd()}>Stop waiting</Button>
      </div>
    </>
  );
}
