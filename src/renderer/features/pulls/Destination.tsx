import { Link } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostOf } from '../../../core/forge/sites';
import type { ProjectForge } from '../../../core/forge/types';
import { noteMended } from '../../store/readiness';
import { Button } from '../../ui/Button';
import { SignInButton } from '../forge/SignInButton';
import { useForge } from '../forge/useForge';
import './Pulls.css';

/** A sign-in that could not be confirmed counts, since the server may only be out of reach for now. */
export function canSend(forge: ProjectForge | undefined): boolean {
  return forge?.state === 'found' && forge.signIn !== undefined;
}

/** Where the project's pull requests go, or what is lacking for that and the button that mends it. */
export function Destination({ project }: { project: string }): ReactNode {
  const { data, error, refetch } = useForge(project);
  if (!data && !error) return <span className="faint">Finding the repository…</span>;
  if (!data) {
    return (
      <>
        <span className="pull-lack prose">The repository could not be found. {error?.message}</span>
        <Button size="small" act={() => refetch()}>
          Try again
        </Button>
      </>
    );
  }
  const login = data.state === 'found' ? data.signIn?.login : undefined;
  const [lack, remedy] = lackOf(data);
  return (
    <>
      {data.state === 'found' && (
        <span className="prose">
          To <strong>{`${data.repository.owner}/${data.repository.name}`}</strong> on {hostOf(data.site)}
          {login && <span className="faint"> as {login}</span>}
        </span>
      )}
      {!login && <span className="pull-lack prose">{lack}</span>}
      {/* One button for all that can be lacking, so that its dialog leads from each step to the next. */}
      {!login && (
        <SignInButton
          project={project}
          size="small"
          onSignedIn={noteMended}
          {...(data.state !== 'found' && { icon: Link })}
        >
          {remedy}
        </SignInButton>
      )}
    </>
  );
}

function lackOf(forge: ProjectForge): [words: string, remedy: string] {
  if (forge.state === 'no-remote')
    return ['This project is on no server, so a pull request has nowhere to go.', 'Connect to a repository'];
  if (forge.state === 'unknown')
    return ['It is not known which GitHub, Gitea or Forgejo server this project is on.', 'Name the server'];
  return forge.signIn
    ? ['Your sign-in could not be confirmed.', 'Sign in again']
    : ['You are not signed in there, and a pull request needs that.', 'Sign in'];
}
