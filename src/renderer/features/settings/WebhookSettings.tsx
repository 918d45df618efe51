import { Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { WEBHOOK_FORMATS, type WebhookFormat, type WebhookState } from '../../../core/api/webhook';
import { likelyFormat } from '../../../core/schedule/webhook';
import { api } from '../../store/api';
import { overwrite, queries, useSteadyQuery } from '../../store/queries';
import { useFormAction } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { optionsOf, Select, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { Loading } from '../../ui/Placeholder';
import { toast } from '../../ui/Toasts';
import { momentWords } from '../../ui/words';

const FOLLOW_MS = 5000;
const TITLES: Record<WebhookFormat, string> = { slack: 'Slack', ntfy: 'ntfy' };
const HINTS: Record<WebhookFormat, string> = {
  slack: 'The address of an incoming webhook, from Slack or a service that takes its format.',
  ntfy: 'The address of your topic, such as https://ntfy.sh/my-topic.',
};

const show = (state: WebhookState): void => overwrite(queries.webhook.read.queryKey(), state);

export function WebhookSettings({ onSaved }: { onSaved: () => void }): ReactNode {
  const { data, error } = useSteadyQuery(queries.webhook.read.queryOptions({ refetchInterval: FOLLOW_MS }));
  // Not a draft: those are written to disk as they are.
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState<WebhookFormat>();
  const url = typed.trim();
  const format = chosen ?? (url && likelyFormat(url) === 'ntfy' ? 'ntfy' : (data?.format ?? 'slack'));
  const save = useFormAction(async (change: { url?: string; format?: WebhookFormat }) => {
    show(await api.webhook.configure({ format, ...change }));
    setTyped('');
    onSaved();
  });
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  if (!data) return <Loading />;
  const { address, isFromEnvironment, problem, failure } = data;

  const saveTyped = (): unknown => url && save.run({ url });
  const choose = (picked: WebhookFormat): void => {
    setChosen(picked);
    if (url || address) void save.run({ url: url || undefined, format: picked });
  };
  const test = async (): Promise<void> => {
    // Leaving the field for this button has begun to save it, but perhaps not ended.
    if (url) await api.webhook.configure({ url, format });
    const state = await api.webhook.test();
    show(state);
    if (!state.failure) toast('The test message was sent.');
  };
  const hint = isFromEnvironment
    ? 'It is set by RALPH_STUDIO_WEBHOOK.'
    : address && 'It is a secret, so only its start is shown.';
  return (
    <>
      <div className="settings-grid">
        <Select
          label="Service"
          disabled={isFromEnvironment}
          value={format}
          onChange={(picked) => choose(picked as WebhookFormat)}
        >
          {optionsOf(WEBHOOK_FORMATS.map((each) => [each, TITLES[each]]))}
        </Select>
        <TextField
          label="Webhook address"
          type="password"
          autoComplete="off"
          disabled={isFromEnvironment}
          placeholder={address}
          hint={hint || HINTS[format]}
          error={save.refusal ?? problem}
          value={typed}
          onChange={setTyped}
          onBlur={saveTyped}
          onKeyDown={(event) => event.key === 'Enter' && saveTyped()}
        />
      </div>
      {failure && (
        <Notice tone="bad">{`A message was not sent on ${momentWords(failure.at)}. ${failure.reason}`}</Notice>
      )}
      <div className="row">
        <Button icon={Send} disabled={!address && !url} act={test}>
          Send a test
        </Button>
        {address && !isFromEnvironment && (
          <Button variant="ghost" onClick={() => save.run({ url: '' })}>
            Forget the address
          </Button>
        )}
      </div>
    </>
  );
}
