import { ExternalLink, Link } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { hostOf } from '../../../core/forge/sites';
import { desktop } from '../../store/api';
import { Button, IconButton } from '../../ui/Button';
import { Disclosure } from '../../ui/Disclosure';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { Account } from './Account';
import { ConnectRemoteDialog } from './ConnectRemoteDialog';
import { SignInButton } from './SignInButton';
import { ServerAddress, UnknownForge } from './UnknownForge';
import { FORGE_NAMES, useForge } from './useForge';

export function ForgeSettings({ project }: { project: string }): ReactNode {
  const { data, error, refetch } = useForge(project);
  if (error) return <Failed title="The remote could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  if (data.state === 'no-remote') return <NoRemote project={project} />;
  if (data.state === 'unknown') return <UnknownForge project={project} host={data.host} />;

  const { site, repository, signIn, problem, alias } = data;
  const name = `${repository.owner}/${repository.name}`;
  const again = (
    <Button size="small" act={() => refetch()}>
      Try again
    </Button>
  );
  return (
    <>
      <div className="row">
        <p className="prose">
          <strong>{name}</strong> on {hostOf(site)} <span className="soft">({FORGE_NAMES[site.kind]})</span>
        </p>
        <IconButton
          label="Open the repository"
          icon={ExternalLink}
          act={() => desktop.openLink(`${site.url}/${name}`)}
        />
      </div>
      <Account status={data}>
        <SignInButton project={project} variant={signIn?.login ? 'ghost' : 'primary'}>
          {signIn ? 'Sign in again' : 'Sign in'}
        </SignInButton>
      </Account>
      {problem && (
        <Notice tone="attention" action={again}>
          {problem}
        </Notice>
      )}
      {alias && (
        <Disclosure line={<span className="soft prose">Choose another server for {alias}</span>}>
          <ServerAddress project={project} />
        </Disclosure>
      )}
    </>
  );
}

function NoRemote({ project }: { project: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <div className="row">
      <p className="grow soft">This project is not connected to a repository on a server: it has no remote.</p>
      <Button icon={Link} onClick={() => setOpen(true)}>
        Connect to a repository
      </Button>
      {isOpen && <ConnectRemoteDialog project={project} onConnected={close} onClose={close} />}
    </div>
  );
}
