import { useQuery } from '@tanstack/react-query';
import { type LucideIcon, Monitor, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { THEME_TITLES, THEMES, type Theme } from '../../../core/api/theme';
import { desktop } from '../../store/api';
import { refresh } from '../../store/queries';
import { attempt } from '../../store/useAction';
import { QuietButton } from '../../ui/Button';
import './ThemeSwitch.css';

const KEY = ['theme'];

export const THEME_ICONS: Record<Theme, LucideIcon> = { system: Monitor, light: Sun, dark: Moon };

export function noticeTheme(): void {
  refresh(KEY);
}

export function ThemeSwitch(): ReactNode {
  const { data: chosen } = useQuery({ queryKey: KEY, queryFn: () => desktop.theme() });
  return (
    <fieldset className="theme-switch" aria-label="Theme">
      {THEMES.map((theme) => (
        <QuietButton
          key={theme}
          icon={THEME_ICONS[theme]}
          aria-pressed={theme === chosen}
          onClick={() => attempt(() => desktop.chooseTheme(theme))}
        >
          {THEME_TITLES[theme]}
        </QuietButton>
      ))}
    </fieldset>
  );
}
