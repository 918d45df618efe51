import { LogIn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { hostOf } from '../../../core/forge/sites';
import { Button, type ButtonProps } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Failed, Loading } from '../../ui/Placeholder';
import { ConnectRemoteDialog } from './ConnectRemoteDialog';
import { SignIn } from './SignIn';
import { UnknownForge } from './UnknownForge';
import { useForge } from './useForge';

interface SignInProps {
  project: string;
  /** For what has to be tried again. `useForge` follows by itself. */
  onSignedIn?: () => void;
}

/** Signs in to the project's forge. It first asks for a remote, or for the forge's address, if that is lacking. */
function SignInDialog({ project, onSignedIn, onClose }: SignInProps & { onClose: () => void }): ReactNode {
  const { data, error, refetch } = useForge(project);
  const done = (): void => {
    onClose();
    onSignedIn?.();
  };
  const connected = async (): Promise<void> => {
    const { data: now } = await refetch();
    if (now?.state === 'found' && now.signIn?.login) done();
  };
  if (data?.state === 'no-remote')
    return <ConnectRemoteDialog project={project} onConnected={connected} onClose={onClose} />;
  return (
    <Dialog title={data?.state === 'found' ? `Sign in to ${hostOf(data.site)}` : 'Sign in'} onClose={onClose}>
      {!data && error && <Failed title="The remote could not be read" message={error.message} onRetry={refetch} />}
      {!data && !error && <Loading />}
      {data?.state === 'unknown' && <UnknownForge project={project} host={data.host} />}
      {data?.state === 'found' && <SignIn status={data} onSignedIn={done} />}
    </Dialog>
  );
}

export function SignInButton({ project, onSignedIn, children, ...button }: SignInProps & ButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={LogIn} {...button} onClick={() => setOpen(true)}>
        {children ?? 'Sign in'}
      </Button>
      {isOpen && <SignInDialog project={project} onSignedIn={onSignedIn} onClose={() => setOpen(false)} />}
    </>
  );
}
