import { ExternalLink } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isLoopbackName } from '../../../core/forge/address';
import { hostOf, SCOPES } from '../../../core/forge/sites';
import type { SignInWay, Site, SiteStatus } from '../../../core/forge/types';
import { api, desktop } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { useFormAction } from '../../store/useAction';
import { Button, QuietButton } from '../../ui/Button';
import { Disclosure } from '../../ui/Disclosure';
import { Notice } from '../../ui/Notice';
import { DeviceSignIn } from './DeviceSignIn';
import { FieldForm } from './FieldForm';
import { noteForgesChanged } from './useForge';

const WAYS: Record<SignInWay, string> = {
  device: 'Sign in with a code',
  gh: 'Use the GitHub CLI’s sign-in',
  token: 'Paste a token',
};

interface WayProps {
  site: Site;
  onSignedIn: () => Promise<void>;
}

/** The best way to sign in to one site, and buttons for the others. */
export function SignIn({ status, onSignedIn }: { status: SiteStatus; onSignedIn?: () => void }): ReactNode {
  const { site, ways } = status;
  const [chosen, choose] = useState<SignInWay>();
  const way = chosen && ways.includes(chosen) ? chosen : ways[0];
  const done = async (): Promise<void> => {
    await noteForgesChanged();
    onSignedIn?.();
  };
  const { protocol, hostname } = new URL(site.url);
  const others = ways.filter((each) => each !== way);
  return (
    <div className="stack">
      {status.problem && <Notice tone="attention">{status.problem}</Notice>}
      {protocol === 'http:' && !isLoopbackName(hostname) && (
        <Notice tone="attention">This address is not encrypted, so others on the network could read the token.</Notice>
      )}
      {way === 'device' && <DeviceSignIn site={site} onSignedIn={done} />}
      {way === 'gh' && <GhSignIn site={site} onSignedIn={done} />}
      {way === 'token' && <TokenSignIn site={site} page={status.tokenPage} onSignedIn={done} />}
      {others.length > 0 && (
        <div className="wrap">
          <span className="faint">Or</span>
          {others.map((each) => (
            <QuietButton key={each} onClick={() => choose(each)}>
              {WAYS[each]}
            </QuietButton>
          ))}
        </div>
      )}
      {site.kind === 'github' && (
        <Disclosure line={<span className="soft">Details: this server’s app id</span>}>
          <AppId status={status} onSaved={() => choose(undefined)} />
        </Disclosure>
      )}
    </div>
  );
}

function GhSignIn({ site, onSignedIn }: WayProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const { run, busy, refusal } = useFormAction(async () => {
    await api.forges.signInWithGh({ address: site.url, isAgreed: true });
    await onSignedIn();
  });
  if (!isAsking)
    return (
      <>
        <p className="soft">GitHub CLI is on this computer, and may already be signed in to {hostOf(site)}.</p>
        <div className="row">
          <Button variant="primary" autoFocus onClick={() => setAsking(true)}>
            {WAYS.gh}
          </Button>
        </div>
      </>
    );
  return (
    <fieldset className="forge-consent stack framed" aria-label="Your consent">
      <strong>Let Ralph Studio use the GitHub CLI’s token?</strong>
      <p className="soft">
        Ralph Studio asks GitHub CLI for its token for {hostOf(site)}, and keeps a copy. The token has all the access
        that GitHub CLI has. It is never given to an agent or a check.
      </p>
      {refusal && <Notice tone="bad">{refusal}</Notice>}
      <div className="row">
        <Button variant="primary" busy={busy} onClick={() => run()}>
          Allow
        </Button>
        <Button autoFocus onClick={() => setAsking(false)}>
          Do not allow
        </Button>
      </div>
    </fieldset>
  );
}

function TokenSignIn({ site, page, onSignedIn }: WayProps & { page: string }): ReactNode {
  // Not a draft: those are written to disk as they are.
  const [token, setToken] = useState('');
  const signIn = async (): Promise<void> => {
    await api.forges.signInWithToken({ address: site.url, token });
    await onSignedIn();
    setToken('');
  };
  return (
    <>
      <div className="row">
        <p className="grow soft">Make a token on {hostOf(site)}, and paste it below.</p>
        <Button icon={ExternalLink} act={() => desktop.openLink(page)}>
          Make a token
        </Button>
      </div>
      <Disclosure line={<span className="soft">The permissions that it needs</span>} startsOpen>
        <code>{SCOPES[site.kind].join(', ')}</code>
      </Disclosure>
      <FieldForm
        label="Token"
        type="password"
        autoFocus
        maxLength={4096}
        hint="It is never given to an agent or a check."
        action="Sign in"
        isMain
        value={token}
        onChange={setToken}
        onSubmit={signIn}
      />
    </>
  );
}

function AppId({ status: { site, appId = '' }, onSaved }: { status: SiteStatus; onSaved: () => void }): ReactNode {
  const [typed, setTyped] = useDraft(`forge:app-id:${site.url}`, appId);
  const save = async (): Promise<void> => {
    await api.forges.setAppId({ address: site.url, appId: typed });
    await noteForgesChanged();
    setTyped(undefined);
    onSaved();
  };
  return (
    <FieldForm
      label="App id"
      mono
      hint={`The client id of an OAuth app on ${hostOf(site)} that has device flow enabled. With one, you sign in with a code.`}
      action="Save"
      mayBeEmpty
      value={typed}
      onChange={setTyped}
      onSubmit={save}
    />
  );
}
