import { FileText, Film, type LucideIcon, Share, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { EXPORT_KINDS, type ExportKind } from '../../../core/formats/shared-files';
import { Menu } from '../../ui/Menu';
import { useRunContext } from '../run/context';
import { EXPORTS, ExportDialog } from './ExportDialog';

const ICONS: Record<ExportKind, LucideIcon> = { run: Film, session: SquareTerminal, report: FileText };

export function ExportMenu(): ReactNode {
  const { state, replay } = useRunContext();
  const [kind, setKind] = useState<ExportKind>();
  const { jobs } = replay?.whole ?? state;
  const actions = EXPORT_KINDS.map((each) => ({
    label: `${EXPORTS[each].title}…`,
    icon: ICONS[each],
    disabled: each === 'session' && jobs.length === 0,
    run: () => setKind(each),
  }));
  return (
    <>
      <Menu label="Export" look={{ icon: Share, variant: 'secondary', size: 'medium' }} groups={[actions]} />
      {kind && <ExportDialog kind={kind} onClose={() => setKind(undefined)} />}
    </>
  );
}
