import type { ReactNode } from 'react';
import { Dialog } from '../../ui/Dialog';
import { useIsSettingUp } from '../home/SetupDialog';
import { AddressForm } from './AddressForm';
import { closeAddComputer, useAdding } from './adding';
import { Connection } from './Connection';
import './Computers.css';

export function AddComputerDialog(): ReactNode {
  const { isOpen, target } = useAdding();
  // It makes way for an agent's sign-in, and comes back afterwards.
  const isSettingUp = useIsSettingUp();
  if (!isOpen || isSettingUp) return null;
  return (
    <Dialog
      key={target?.host}
      title={target ? target.name || target.host : 'Add a computer'}
      onClose={closeAddComputer}
    >
      {target ? <Connection {...target} /> : <AddressForm />}
    </Dialog>
  );
}
