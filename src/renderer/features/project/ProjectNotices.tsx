import { type ReactNode, useState } from 'react';
import type { Project } from '../../../core/api/models';
import { NO_BRANCH } from '../../../core/api/no-branch';
import { untrustedIn } from '../../../core/api/trust';
import { api } from '../../store/api';
import { useReadiness } from '../../store/readiness';
import { useRunOn } from '../../store/useRunOn';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { AgentNoticeOn } from '../away/AgentNoticeOn';
import { MentionedFiles } from '../files/MentionedFiles';
import { Remedy } from '../home/Remedy';
import { SetUpChecksButton } from '../proposals/SetUpChecksButton';
import { CheckSettings } from '../settings/CheckSettings';
import { useSettings } from '../settings/useSettings';
import { AgentNotice } from './AgentNotice';
import { AuthorButton } from './AuthorButton';
import { BillingNotice } from './BillingNotice';
import { FirstCommitDialog } from './FirstCommitDialog';
import { TrustButton } from './TrustButton';

interface NoticeProps {
  project: Project;
  onRecheck: () => void;
}

interface ProjectNoticesProps extends NoticeProps {
  /** The chains that the flow on this page brings along. */
  roles?: Record<string, string[]>;
}

const MENDS: Record<NonNullable<Project['lack']>, (props: NoticeProps) => ReactNode> = {
  git: GitRemedy,
  repository: FirstCommitButton,
  commit: FirstCommitButton,
  identity: AuthorButton,
};

/** What stands in a run's way, and what the person should know before one. */
export function ProjectNotices({ project, roles, onRecheck }: ProjectNoticesProps): ReactNode {
  const again =
    project.obstacle === NO_BRANCH ? (
      <Button size="small" act={() => api.repository.startBranch({ project: project.path }).then(onRecheck)}>
        Start a branch here
      </Button>
    ) : (
      <Button size="small" onClick={onRecheck}>
        Check again
      </Button>
    );
  const { computer } = useRunOn(project.path);
  const untrusted = untrustedIn(project.obstacle ?? '');
  const Mend = project.lack && MENDS[project.lack];
  return (
    <>
      {project.obstacle && (
        <Notice
          tone="bad"
          action={untrusted ? <TrustButton folder={project.path} size="small" onTrusted={onRecheck} /> : again}
        >
          {untrusted?.words ?? project.obstacle}
        </Notice>
      )}
      {computer ? (
        <AgentNoticeOn project={project} computer={computer} />
      ) : (
        <AgentNotice project={project} onSaved={onRecheck} />
      )}
      {project.notices.map((notice, at) => (
        <Notice
          key={notice}
          tone={at === 0 && project.lack === 'identity' ? 'info' : 'attention'}
          action={at === 0 && Mend && <Mend project={project} onRecheck={onRecheck} />}
        >
          {notice}
          <MentionedFiles text={notice} />
        </Notice>
      ))}
      {!computer && <BillingNotice project={project} roles={roles} onSaved={onRecheck} />}
    </>
  );
}

function GitRemedy(): ReactNode {
  const git = useReadiness().data?.find(({ id }) => id === 'git');
  return git && <Remedy tool={git} />;
}

function FirstCommitButton({ project, onRecheck }: NoticeProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const title = project.lack === 'repository' ? 'Start a repository' : 'Make the first commit';
  const close = (): void => {
    setOpen(false);
    onRecheck();
  };
  return (
    <>
      <Button size="small" onClick={() => setOpen(true)}>
        {title}…
      </Button>
      {isOpen && <FirstCommitDialog project={project.path} title={title} onClose={close} />}
    </>
  );
}

export function NoChecksNotice({ project, onRecheck }: NoticeProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const settings = useSettings(project, onRecheck);
  const offers = project.offeredChecks.length;
  const add = (
    <>
      <SetUpChecksButton project={project.path} />
      <Button size="small" onClick={() => setOpen(true)}>
        Add a check…
      </Button>
    </>
  );
  return (
    <>
      {project.checks.length === 0 && (
        <Notice action={add}>
          This project has no checks, so only the agent’s word says that its work is right.
          {offers > 0 && ` Its own files name ${offers === 1 ? 'one' : offers} that you can add.`}
        </Notice>
      )}
      {isOpen && (
        <Dialog title="Checks" wide onClose={() => setOpen(false)}>
          <p className="soft">
            A check is a command that fails when something is wrong, such as the one that runs your tests. One is
            enough.
          </p>
          <CheckSettings {...settings} />
          <div className="dialog-actions">
            <Button variant="primary" onClick={() => setOpen(false)}>
              Done
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
