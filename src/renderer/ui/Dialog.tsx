import { AlertDialog } from '@base-ui/react/alert-dialog';
import { Dialog as Base } from '@base-ui/react/dialog';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../store/useAction';
import { Button, type ButtonProps, IconButton } from './Button';
import { useFirstFocus } from './useFirstFocus';
import './Dialog.css';

interface DialogProps {
  title: string;
  wide?: boolean;
  /** Takes nearly the whole window. */
  full?: boolean;
  /** Controls beside the title. */
  extra?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, wide, full, extra, onClose, children }: DialogProps): ReactNode {
  const firstFocus = useFirstFocus();
  return (
    <Base.Root open onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="dialog-backdrop" />
        <Base.Popup className="dialog" data-wide={wide || undefined} data-full={full || undefined} {...firstFocus}>
          <div className="dialog-heading row">
            <Base.Title className="dialog-title grow truncate">{title}</Base.Title>
            {extra}
            <IconButton label="Close" icon={X} onClick={onClose} />
          </div>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface ConfirmProps {
  title: string;
  /** The verb on the button. */
  action: string;
  onConfirm: () => void;
  /** Called after either answer. */
  onClose: () => void;
  children: ReactNode;
}

export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps): ReactNode {
  const confirm = (): void => {
    onClose();
    onConfirm();
  };
  return (
    <AlertDialog.Root open onOpenChange={onClose}>
      <AlertDialog.Portal>
        <AlertDialog.Backdrop className="dialog-backdrop" />
        <AlertDialog.Popup className="dialog">
          <AlertDialog.Title className="dialog-title">{title}</AlertDialog.Title>
          <AlertDialog.Description className="soft prose">{children}</AlertDialog.Description>
          <div className="dialog-actions">
            <Button onClick={onClose}>Cancel</Button>
            <Button variant="danger" onClick={confirm}>
              {action}
            </Button>
          </div>
        </AlertDialog.Popup>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}

interface ConfirmButtonProps extends Omit<ConfirmProps, 'onClose'>, Omit<ButtonProps, 'title' | 'children' | 'busy'> {
  label: string;
  onConfirm: () => Promise<unknown>;
}

/** A button that asks first. `children` say what would happen. */
export function ConfirmButton({ label, title, action, onConfirm, children, ...button }: ConfirmButtonProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const { run, busy } = useAction(onConfirm);
  return (
    <>
      <Button {...button} busy={busy} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {isAsking && (
        <Confirm title={title} action={action} onConfirm={run} onClose={() => setAsking(false)}>
          {children}
        </Confirm>
      )}
    </>
  );
}
