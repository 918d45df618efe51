import { type ReactNode, useEffect, useState } from 'react';
import { useCloning } from '../features/home/cloning';
import { Home } from '../features/home/Home';
import { NewProjectDialog } from '../features/home/NewProjectDialog';
import { SetupDialog } from '../features/home/SetupDialog';
import { useNavigation } from '../store/navigation';
import { followTools } from '../store/readiness';
import { attempt } from '../store/useAction';
import { keepFocus } from '../ui/focus';
import { Toasts } from '../ui/Toasts';
import { CrashGuard } from './CrashGuard';
import { DropZone } from './DropZone';
import { listenToDesktop } from './signals';

const HEAD_START_MS = 600;

type Rest = typeof import('./Workbench');

export function App(): ReactNode {
  const place = useNavigation((navigation) => navigation.place);
  const isCloning = useCloning((cloning) => cloning.isOpen);
  const rest = useRest(place.screen !== 'home' || isCloning);
  useEffect(listenToDesktop, []);
  useEffect(followTools, []);
  useEffect(keepFocus, []);
  return (
    <>
      <CrashGuard key={place.screen}>
        {place.screen === 'home' ? <Home /> : rest && <rest.Workbench place={place} />}
      </CrashGuard>
      <DropZone />
      {rest && <rest.CommandPalette />}
      {rest && <rest.CloneDialog />}
      {rest && <rest.AddComputerDialog />}
      <NewProjectDialog />
      <SetupDialog />
      <Toasts />
    </>
  );
}

/** Loads most of the app's code once Home has had a head start, or as soon as it is needed. */
function useRest(isNeeded: boolean): Rest | undefined {
  const [rest, setRest] = useState<Rest>();
  useEffect(() => {
    const timer = setTimeout(() => attempt(() => import('./Workbench').then(setRest)), isNeeded ? 0 : HEAD_START_MS);
    return () => clearTimeout(timer);
  }, [isNeeded]);
  return rest;
}
