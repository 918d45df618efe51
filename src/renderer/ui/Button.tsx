import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import './Button.css';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'small' | 'medium' | 'large';
  icon?: LucideIcon;
  /** Shows a spinner, and takes no clicks meanwhile. */
  busy?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'secondary', size = 'medium', icon: Icon, busy, disabled, className, children, ...rest } = props;
  return (
    <button
      type="button"
      className={`button ${className ?? ''}`}
      data-variant={variant}
      data-size={size}
      disabled={disabled || busy}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button variant="ghost" size="small" data-square aria-label={label} title={label} {...rest} />;
}
