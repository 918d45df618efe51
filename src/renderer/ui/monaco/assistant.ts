// What an editor offers while a person types, said in offsets so that no feature has to know Monaco.
import type { editor, IRange, languages } from 'monaco-editor/editor';
import type * as Monaco from './bundle';

export interface Span {
  start: number;
  end: number;
}

export interface Suggestion extends Span {
  label: string;
  /** Takes the span's place. */
  text: string;
  about?: string;
}

export interface Explanation extends Span {
  paragraphs: string[];
}

export interface Remark extends Span {
  message: string;
  severity: 'error' | 'warning';
}

export interface Assistant {
  suggest?(text: string, offset: number): Suggestion[];
  explain?(text: string, offset: number): Explanation | undefined;
  highlight?(text: string): Span[];
  review?(text: string): Remark[];
}

/** Monaco's providers belong to a language, not to an editor. */
export const assistants = new WeakMap<editor.ITextModel, Assistant>();

export function rangeOf(model: editor.ITextModel, { start, end }: Span): IRange {
  const [from, to] = [model.getPositionAt(start), model.getPositionAt(end)];
  return {
    startLineNumber: from.lineNumber,
    startColumn: from.column,
    endLineNumber: to.lineNumber,
    endColumn: to.column,
  };
}

export function registerAssistants(monaco: typeof Monaco): void {
  monaco.languages.registerCompletionItemProvider('*', {
    triggerCharacters: ['{', ' '],
    provideCompletionItems: (model, position) => {
      const offered = assistants.get(model)?.suggest?.(model.getValue(), model.getOffsetAt(position)) ?? [];
      return {
        suggestions: offered.map(
          (each, at): languages.CompletionItem => ({
            label: each.label,
            detail: each.about,
            insertText: each.text,
            range: rangeOf(model, each),
            sortText: String(at).padStart(4, '0'),
            kind: monaco.languages.CompletionItemKind.Variable,
          }),
        ),
      };
    },
  });
  monaco.languages.registerHoverProvider('*', {
    provideHover: (model, position) => {
      const found = assistants.get(model)?.explain?.(model.getValue(), model.getOffsetAt(position));
      // A hover is Markdown, in which a backslash keeps any sign plain.
      const contents = found?.paragraphs.map((text) => ({ value: text.replace(/[^\w\s]|_/g, '\\$&') })) ?? [];
      return found && { range: rangeOf(model, found), contents };
    },
  });
}
