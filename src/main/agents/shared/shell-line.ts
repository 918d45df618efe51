const QUOTED_OR_ESCAPED = String.raw`'[^']*'|"(?:\\.|[^"\\])*"|\\.`;
const COMMAND = new RegExp(String.raw`(?:${QUOTED_OR_ESCAPED}|>&|[^;&|\n])+`, 'gs');
const BEFORE_REDIRECTION = new RegExp(String.raw`^(?:${QUOTED_OR_ESCAPED}|(?!\s\d[<>])[^<>])*`, 's');
const HARMLESS_REDIRECTION = /\s\d?>(&\d|\s?\/dev\/null)(?=\s|$)/g;

/** The commands that a shell line strings together. */
export function commandsIn(line: string): string[] {
  return (line.match(COMMAND) ?? []).map((command) => command.trim()).filter(Boolean);
}

export function withoutRedirections(command: string): string {
  return BEFORE_REDIRECTION.exec(command)?.[0].trim() || command;
}

/** It runs nothing but the program that it names, and the shell opens no file for it. */
export function isPlain(command: string): boolean {
  const expanded = command.replace(HARMLESS_REDIRECTION, '').replace(new RegExp(QUOTED_OR_ESCAPED, 'gs'), (text) =>
    // Inside double quotes the shell still substitutes.
    text.startsWith('"') ? text.replace(/[^$`]/g, '') : '',
  );
  return !/[$`<>()#'"]/.test(expanded);
}
