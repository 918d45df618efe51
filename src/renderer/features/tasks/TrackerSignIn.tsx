import type { ReactNode } from 'react';
import { hostOf } from '../../../core/forge/sites';
import type { TrackerKind } from '../../../core/formats/tasks/issues/query';
import { Notice } from '../../ui/Notice';
import { SignInButton } from '../forge/SignInButton';
import { useForge } from '../forge/useForge';
import { LinearKeyField } from '../project/LinearKeyField';

interface TrackerSignInProps {
  project: string;
  kind: TrackerKind;
  onChange?: () => void;
}

/** Linear's key, or the way to the project's forge for as long as nobody is signed in to it. */
export function TrackerSignIn({ project, kind, onChange }: TrackerSignInProps): ReactNode {
  const { data: forge } = useForge(project);
  if (kind === 'linear') return <LinearKeyField onKept={onChange} />;
  if (!forge || (forge.state === 'found' && forge.signIn?.login)) return null;
  const action = (
    <SignInButton size="small" project={project} onSignedIn={onChange}>
      {forge.state === 'no-remote' ? 'Connect' : 'Sign in'}
    </SignInButton>
  );
  return (
    <Notice action={action}>
      {forge.state === 'found'
        ? `The issues are read with your account on ${hostOf(forge.site)}.`
        : 'Ralph Studio has to know where this project is hosted before it can read its issues.'}
    </Notice>
  );
}
