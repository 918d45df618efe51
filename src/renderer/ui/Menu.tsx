import { Menu as Base } from '@base-ui/react/menu';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import { type ComponentProps, Fragment, type ReactNode } from 'react';
import { IconButton } from './Button';
import './Menu.css';

/** Something to do, drawn as a button or as a line of a menu. */
export interface Action {
  label: string;
  icon: LucideIcon;
  run: () => void;
  disabled?: boolean;
  /** For one that is often wanted several times over. */
  keepsMenuOpen?: boolean;
}

interface MenuProps {
  label: string;
  groups: Action[][];
  /** Of its button. */
  look?: Partial<ComponentProps<typeof IconButton>>;
}

/** A button that opens groups of actions. An empty group is left out. */
export function Menu({ label, groups, look }: MenuProps): ReactNode {
  return (
    <Base.Root>
      <Base.Trigger render={<IconButton label={label} icon={Ellipsis} {...look} />} />
      <Base.Portal>
        <Base.Positioner className="menu-place" align="end" sideOffset={4}>
          <Base.Popup className="menu raised">
            {[...groups.filter((group) => group.length > 0).entries()].map(([position, group]) => (
              <Fragment key={position}>
                {position > 0 && <Base.Separator className="menu-line" />}
                {group.map(({ label: name, icon: Icon, run, disabled, keepsMenuOpen }) => (
                  <Base.Item
                    key={name}
                    className="menu-item row"
                    disabled={disabled}
                    closeOnClick={!keepsMenuOpen}
                    onClick={run}
                  >
                    <Icon />
                    {name}
                  </Base.Item>
                ))}
              </Fragment>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
