import { colourOf } from '../colours';
import type * as Monaco from './bundle';

const SYNTAX = {
  '': 'text',
  comment: 'text-faint',
  keyword: 'ansi-blue',
  type: 'ansi-blue',
  string: 'ansi-cyan',
  number: 'ansi-magenta',
  variable: 'ansi-cyan',
  tag: 'ansi-magenta',
};

const COLOURS = {
  'editor.background': 'surface',
  'editor.foreground': 'text',
  'editor.lineHighlightBackground': 'sunken',
  'editor.lineHighlightBorder': 'sunken',
  'editor.selectionBackground': 'terminal-selection',
  'editor.placeholder.foreground': 'text-faint',
  'editorLineNumber.foreground': 'text-faint',
  'editorLineNumber.activeForeground': 'text',
  'editorIndentGuide.background1': 'border',
  'editorBracketHighlight.foreground1': 'text',
  'editorBracketHighlight.foreground2': 'text',
  'editorBracketHighlight.foreground3': 'text',
  'editorBracketHighlight.unexpectedBracket.foreground': 'text',
  'editorError.foreground': 'bad',
  'editorWarning.foreground': 'attention',
  'editorWidget.background': 'raised',
  'editorWidget.border': 'border-strong',
  'editorSuggestWidget.selectedBackground': 'accent-soft',
  'editorSuggestWidget.selectedForeground': 'text',
  'editorSuggestWidget.selectedIconForeground': 'text',
  'editorSuggestWidget.highlightForeground': 'accent-text',
  'editorSuggestWidget.focusHighlightForeground': 'accent-text',
  'diffEditor.insertedLineBackground': 'good-soft',
  'diffEditor.removedLineBackground': 'bad-soft',
  'diffEditor.unchangedRegionBackground': 'hover',
  'diffEditor.unchangedRegionForeground': 'text-soft',
  'diffEditor.diagonalFill': 'border',
  focusBorder: 'accent-text',
};

/** Gives Monaco the colours of our tokens, now and whenever the theme changes between light and dark. */
export function followTheme({ editor }: typeof Monaco): void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const apply = (): void => {
    editor.defineTheme('studio', {
      base: dark.matches ? 'vs-dark' : 'vs',
      inherit: false,
      rules: [
        ...Object.entries(SYNTAX).map(([token, colour]) => ({ token, foreground: colourOf(colour) })),
        { token: 'strong', fontStyle: 'bold' },
      ],
      colors: {
        ...Object.fromEntries(Object.entries(COLOURS).map(([name, colour]) => [name, colourOf(colour)])),
        'diffEditor.insertedTextBackground': `${colourOf('good')}1c`,
        'diffEditor.removedTextBackground': `${colourOf('bad')}1c`,
      },
    });
    editor.setTheme('studio');
  };
  apply();
  dark.addEventListener('change', apply);
}
