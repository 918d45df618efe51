import type { ReactNode } from 'react';
import type { SiteStatus } from '../../../core/forge/types';
import { api } from '../../store/api';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { noteForgesChanged } from './useForge';

const SOURCES: Record<NonNullable<SiteStatus['signIn']>['from'], string> = {
  device: 'with a code',
  gh: 'with the GitHub CLI’s sign-in',
  token: 'with a pasted token',
  environment: 'with the token in this computer’s variables',
};

/** Who is signed in, and from where. `children` are more buttons. */
export function Account({ status, children }: { status: SiteStatus; children?: ReactNode }): ReactNode {
  const { site, signIn } = status;
  return (
    <>
      <div className="row">
        <p className="grow soft prose">
          {!signIn && 'Nobody is signed in.'}
          {signIn && !signIn.login && `The sign-in ${SOURCES[signIn.from]} could not be confirmed.`}
          {signIn?.login && (
            <>
              Signed in as <strong>{signIn.login}</strong>, {SOURCES[signIn.from]}.
            </>
          )}
        </p>
        {children}
        {signIn && signIn.from !== 'environment' && (
          <Button act={() => api.forges.signOut({ address: site.url }).then(noteForgesChanged)}>Sign out</Button>
        )}
      </div>
      {signIn?.isMemoryOnly && (
        <Notice>This computer has no keychain to encrypt the token, so it is kept only until you quit.</Notice>
      )}
    </>
  );
}
