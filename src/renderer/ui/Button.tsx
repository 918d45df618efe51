import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useAction } from '../store/useAction';
import './Button.css';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'small' | 'medium' | 'large';
  icon?: LucideIcon;
  /** Shows a spinner, and takes no clicks meanwhile. */
  busy?: boolean;
  /** In place of `onClick`, for something that takes time: the button is busy meanwhile, and a refusal is told. */
  act?: () => Promise<unknown>;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'secondary', size = 'medium', icon: Icon, busy, act, disabled, className, ...rest } = props;
  const action = useAction(async () => act?.());
  const isBusy = busy || action.busy;
  return (
    <button
      type="button"
      className={`button ${className ?? ''}`}
      data-variant={variant}
      data-size={size}
      data-busy={isBusy || undefined}
      disabled={disabled || isBusy}
      onClick={act && action.run}
      {...rest}
    >
      {isBusy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {rest.children}
    </button>
  );
}

/** For what is offered in passing, in a heading, a toolbar or a row. */
export function QuietButton(props: ButtonProps): ReactNode {
  return <Button variant="ghost" size="small" {...props} />;
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <QuietButton data-square aria-label={label} title={label} {...rest} />;
}
