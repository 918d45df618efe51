import type { ReactNode } from 'react';
import type { Check } from '../../../core/flow/checks';
import { checkWords } from '../../../core/run/command-words';
import { Disclosure } from '../../ui/Disclosure';
import { Output } from '../../ui/Output';

/** Each check by its name, with its command as a tooltip. */
export function CheckNames({ checks }: { checks: Check[] }): ReactNode {
  return [...new Set(checks.map(({ command }) => command))].map((command) => (
    <span key={command} className="badge" data-tone="neutral" title={command}>
      {checkWords(checks, command)}
    </span>
  ));
}

/** The commands behind the names, for whoever wants to read them. */
export function Commands({ commands, startsOpen }: { commands: string[]; startsOpen?: boolean }): ReactNode {
  if (commands.length === 0) return null;
  const line = <span className="faint">{commands.length === 1 ? 'The command' : 'The commands'}</span>;
  return (
    <Disclosure key={String(startsOpen)} line={line} startsOpen={startsOpen}>
      <Output label="Exact commands">{[...new Set(commands)].join('\n')}</Output>
    </Disclosure>
  );
}
