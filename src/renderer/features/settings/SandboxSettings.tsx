import { Plus, Shield, ShieldOff, Trash2 } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { permitSchema } from '../../../core/api/models';
import { type Permit, permitWords, together } from '../../../core/run/permits';
import { useDraft } from '../../store/drafts';
import { Button, IconButton } from '../../ui/Button';
import { Choice, type Option } from '../../ui/Choice';
import { optionsOf, Select, TextField } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { PermissionSettings } from './PermissionSettings';
import { useSandbox } from './useSandbox';
import type { SettingsProps } from './useSettings';
import './ExtraChecks.css';

const CHOICES: Option<'on' | 'off'>[] = [
  {
    value: 'on',
    icon: Shield,
    title: 'In a sandbox',
    description: 'It runs any command without asking, but writes only where it works and cannot read your sign-ins.',
  },
  { value: 'off', icon: ShieldOff, title: 'With no sandbox', description: 'Agents and checks have your own rights.' },
];

/** Each with an example, if it names something. */
const KINDS: Record<Permit['kind'], [string, string?]> = {
  host: ['A host', 'api.example.com'],
  port: ['A port of this computer', '5432'],
  write: ['A folder to write in', '/data/reports'],
  read: ['A hidden folder or file', '/home/you/.aws'],
  variable: ['A variable', 'OPENAI_API_KEY'],
  sockets: ['Local sockets'],
  network: ['The whole network'],
};

export function SandboxSettings({ project, save }: SettingsProps): ReactNode {
  const { isOn, lack } = useSandbox(project.settings);
  return (
    <>
      <Choice
        label="Sandbox"
        options={CHOICES}
        value={project.settings.sandbox ? 'on' : 'off'}
        onChange={(chosen) => save({ sandbox: chosen === 'on' })}
      />
      {lack && <Notice tone="attention">{lack}</Notice>}
      {isOn ? <Permits project={project} save={save} /> : <PermissionSettings project={project} save={save} />}
    </>
  );
}

function Permits({ project, save }: SettingsProps): ReactNode {
  const [kind, setKind] = useState<Permit['kind']>('host');
  const [typed, setTyped] = useDraft(`new-permit:${project.path}`, '');
  const [, example] = KINDS[kind];
  const wanted = permitSchema.safeParse({ kind, what: example ? typed.trim() : '' }).data;
  const add = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    if (wanted && (await save(({ permits }) => ({ permits: together(permits, [wanted]) })))) setTyped(undefined);
  };
  const { permits } = project.settings;

  return (
    <section className="extra-checks stack" aria-label="Allowed for this project">
      <h3>Allowed for this project</h3>
      {permits.length === 0 && (
        <p className="faint">Nothing yet, besides the agent's provider and the package registries.</p>
      )}
      {permits.length > 0 && (
        <ul className="framed rows">
          {permits.map((permit) => (
            <li key={permitWords(permit)}>
              <span className="grow prose">{permitWords(permit).replace(/^./, (first) => first.toUpperCase())}</span>
              <IconButton
                label={`Stop allowing ${permitWords(permit)}`}
                icon={Trash2}
                onClick={() => save({ permits: permits.filter((each) => each !== permit) })}
              />
            </li>
          ))}
        </ul>
      )}
      <form className="new-agent new-permit" onSubmit={add}>
        <Select label="Also allow" value={kind} onChange={(picked) => setKind(picked as Permit['kind'])}>
          {optionsOf(Object.entries(KINDS).map(([value, [title]]) => [value, title]))}
        </Select>
        <TextField
          label="Which"
          mono
          placeholder={example}
          disabled={!example}
          value={example ? typed : ''}
          error={typed.trim() && !wanted ? `Write it like ${example}.` : undefined}
          onChange={setTyped}
        />
        <Button type="submit" icon={Plus} disabled={!wanted}>
          Allow
        </Button>
      </form>
    </section>
  );
}
