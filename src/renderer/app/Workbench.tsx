import type { ReactNode } from 'react';
import { ComparisonScreen } from '../features/best/ComparisonScreen';
import { BuilderScreen } from '../features/builder/BuilderScreen';
import { ProjectScreen } from '../features/project/ProjectScreen';
import { RunScreen } from '../features/run/RunScreen';
import type { Place } from '../store/navigation';

export { AddComputerDialog } from '../features/computers/AddComputerDialog';
export { CloneDialog } from '../features/home/CloneDialog';
export { CommandPalette } from './CommandPalette';

/** Every screen but Home, which shows before these have loaded. */
export function Workbench({ place }: { place: Exclude<Place, { screen: 'home' }> }): ReactNode {
  switch (place.screen) {
    case 'project':
      return <ProjectScreen key={place.project} path={place.project} tab={place.tab} flow={place.flow} />;
    case 'run':
      return (
        <RunScreen key={place.run} project={place.project} run={place.run} isFromElsewhere={place.isFromElsewhere} />
      );
    case 'comparison':
      return <ComparisonScreen key={place.group} project={place.project} group={place.group} />;
    case 'builder':
      return <BuilderScreen project={place.project} kind={place.kind} name={place.name} />;
  }
}
