import { Dialog } from '@base-ui/react/dialog';
import { useQuery } from '@tanstack/react-query';
import { Command, defaultFilter } from 'cmdk';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigation } from '../store/navigation';
import { setPaletteOpen, usePalette } from '../store/palette';
import { attempt } from '../store/useAction';
import { commandsAt, type PaletteCommand } from './commands';
import '../ui/Dialog.css';
import './CommandPalette.css';

export function CommandPalette(): ReactNode {
  const isOpen = usePalette((palette) => palette.isOpen);
  return (
    <Dialog.Root open={isOpen} onOpenChange={setPaletteOpen}>
      <Dialog.Portal>
        <Dialog.Backdrop className="dialog-backdrop" />
        <Dialog.Popup className="dialog palette" aria-label="Command palette">
          <Commands />
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function choose({ act }: PaletteCommand): void {
  setPaletteOpen(false);
  void attempt(async () => act());
}

/** Two runs can share a title, so an entry's value is only an id and its title is matched as a keyword. */
function score(_value: string, search: string, keywords: string[] = []): number {
  return defaultFilter(keywords.join(' '), search);
}

function Commands(): ReactNode {
  const { data: groups } = useQuery({
    queryKey: ['commands'],
    queryFn: () => commandsAt(useNavigation.getState().place),
  });
  return (
    <Command label="Search commands" filter={score} loop>
      <div className="palette-search row">
        <Search />
        <Command.Input placeholder="Search commands, runs and projects" />
      </div>
      <Command.List label="Commands">
        {groups && <Command.Empty>Nothing matches.</Command.Empty>}
        {Object.entries(groups ?? {})
          .filter(([, commands]) => commands.length > 0)
          .map(([heading, commands]) => (
            <Command.Group key={heading} heading={heading}>
              {commands.map((command, position) => {
                const id = `${heading} ${position}`;
                return (
                  <Command.Item
                    key={id}
                    className="row"
                    value={id}
                    keywords={[command.title]}
                    onSelect={() => choose(command)}
                  >
                    <command.icon />
                    <span className="grow truncate">{command.title}</span>
                    {command.hint && <span className="faint truncate">{command.hint}</span>}
                  </Command.Item>
                );
              })}
            </Command.Group>
          ))}
      </Command.List>
    </Command>
  );
}
