import { Toast } from '@base-ui/react/toast';
import { CircleAlert, Info, LoaderCircle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import './Toasts.css';

const SLOW_MS = 400;

const manager = Toast.createToastManager();
const failures = new Set<string>();

/** A passing message. One about a failure stays until it is dismissed or `dismissFailures` is called. */
export function toast(
  message: string,
  tone: 'info' | 'bad' = 'info',
  action?: { label: string; act: () => unknown },
): void {
  const onClick = (): void => {
    manager.close(message);
    action?.act();
  };
  if (tone === 'bad') failures.add(message);
  const timeout = tone === 'bad' ? 0 : action ? 12_000 : 4000;
  manager.add({
    id: message,
    title: message,
    type: tone,
    timeout,
    actionProps: action && { children: action.label, onClick },
  });
}

export function dismissFailures(): void {
  for (const message of failures) manager.close(message);
  failures.clear();
}

/** Shows `message` for as long as `work` lasts, unless it is over at once. */
export function whileWaiting<Value>(message: string, work: Promise<Value>): Promise<Value> {
  const slow = setTimeout(() => manager.add({ id: message, title: message, type: 'busy', timeout: 0 }), SLOW_MS);
  return work.finally(() => {
    clearTimeout(slow);
    manager.close(message);
  });
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className="toasts">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function ToastList(): ReactNode {
  return Toast.useToastManager().toasts.map((each) => (
    <Toast.Root
      key={each.id}
      toast={each}
      className="toast with-icon raised"
      data-tone={each.type === 'bad' ? 'bad' : 'info'}
      swipeDirection={[]}
    >
      {each.type === 'bad' ? <CircleAlert /> : each.type === 'busy' ? <LoaderCircle className="spin" /> : <Info />}
      <Toast.Title className="grow prose" render={<p />} />
      <Toast.Action className="toast-action" />
      <Toast.Close aria-label="Dismiss" aria-hidden={false}>
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}
