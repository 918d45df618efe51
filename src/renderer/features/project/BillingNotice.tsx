import type { ReactNode } from 'react';
import type { Project } from '../../../core/api/models';
import { BILLINGS, type Billing, billingWords } from '../../../core/run/billing';
import { api } from '../../store/api';
import { queries, useSteadyQuery } from '../../store/queries';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import './BillingNotice.css';

const LABELS: Record<Billing, string> = { subscription: 'Use the subscription', key: 'Use the key' };

interface BillingNoticeProps {
  project: Project;
  /** The chains that a flow brings along. */
  roles?: Record<string, string[]>;
  onSaved: () => void;
}

/** Asks what should pay when an API key would override a subscription, and keeps the answer in sight. */
export function BillingNotice({ project: { path, settings }, roles, onSaved }: BillingNoticeProps): ReactNode {
  const { billing } = settings;
  const agents = [settings.agents, ...Object.values({ ...settings.roles, ...roles })].flat();
  const { data: keys = [] } = useSteadyQuery(
    queries.app.overridingKeys.queryOptions({ input: { agents }, refetchOnWindowFocus: true }),
  );
  if (keys.length === 0) return null;

  const choose = (choice: Billing): Promise<boolean> =>
    attempt(() => api.projects.configure({ project: path, settings: { ...settings, billing: choice } }).then(onSaved));
  const choices = (
    <span className="billing-choices row">
      {BILLINGS.map(
        (choice) =>
          choice !== billing && (
            <Button key={choice} size="small" onClick={() => choose(choice)}>
              {LABELS[choice]}
            </Button>
          ),
      )}
    </span>
  );
  return (
    <Notice tone={billing ? 'info' : 'attention'} action={choices}>
      {keys.map((key) => billingWords(key, billing)).join(' ')}
    </Notice>
  );
}
