// How an agent's events are drawn in a terminal: what it says, each tool it uses, and the outcome.
import { stripVTControlCharacters } from 'node:util';
import type { AgentEvent } from './events';

const OUTCOME_LINES = 6;
const LINE_LENGTH = 200;
/** What the result file is called. */
const REPORT = 'its report';
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches a terminal's escape sequences
const TOOL_LINE = /\x1b\[36m● ([^\x1b]*)\x1b\[0m \x1b\[1m([^\x1b]*)/g;

/** Paths inside `cwd` are shown from there. */
export function draw(event: AgentEvent, cwd: string): string {
  switch (event.type) {
    case 'began':
      return event.title ? aside([event.title, event.model].filter(Boolean).join(' · ')) : '';
    case 'said':
      return said(event.text);
    case 'tool-started':
      return usedTool(event.name, shortenPaths(event.subject, cwd));
    case 'tool-ended': {
      const { change, output, isError = false } = event;
      if (!change || isError) return toolOutcome(shortenPaths(output, cwd), isError);
      return shortenPaths(change.path, cwd) === REPORT ? '' : changedLines(change.before, change.after);
    }
    case 'noted':
      return event.isWarning ? warning(event.text) : aside(event.text);
    case 'usage':
    case 'total':
    case 'asked':
    case 'failed':
    case 'finished':
      return '';
  }
}

function paint(code: number, text: string): string {
  // An agent's words are text: they get no say over the terminal.
  const plain = text.replace(/[^\P{Cc}\n\t]/gu, '').replaceAll('\n', '\r\n');
  return `\x1b[${code}m${plain}\x1b[0m`;
}

function clip(line: string): string {
  return line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line;
}

export function said(text: string): string {
  return text.trim() ? `\r\n${paint(39, text.trim())}\r\n` : '';
}

export function usedTool(tool: string, subject: string): string {
  return `\r\n${paint(36, `● ${tool}`)} ${paint(1, clip(subject.split('\n', 1)[0] ?? ''))}\r\n`;
}

/** The calls that `usedTool` has drawn in this text. */
export function toolsIn(text: string): string[] {
  return [...text.matchAll(TOOL_LINE)].map(([, tool, subject]) => `${tool} ${subject}`.trim());
}

export function toolOutcome(text: string, failed: boolean): string {
  if (!text.trim()) return '';
  const lines = text.trim().split('\n');
  const more = lines.length > OUTCOME_LINES ? [`… ${lines.length - OUTCOME_LINES} more lines`] : [];
  // A command's own colours would be left as litter, such as "[32m".
  const shown = [...lines.slice(0, OUTCOME_LINES), ...more].map((line) => `  ${clip(stripVTControlCharacters(line))}`);
  return `${paint(failed ? 31 : 90, shown.join('\n'))}\r\n`;
}

/** The lines that an edit takes out and puts in. */
function changedLines(before: string, after: string): string {
  const only = (mark: string, text: string, other: string): string[] => {
    const kept = new Set(other.split('\n'));
    return text.split('\n').flatMap((line) => (line.trim() && !kept.has(line) ? `${mark} ${line}` : []));
  };
  return toolOutcome([...only('-', before, after), ...only('+', after, before)].join('\n'), false);
}

export function aside(text: string): string {
  return `${paint(90, text)}\r\n`;
}

export function warning(text: string): string {
  return `${paint(33, text)}\r\n`;
}

function shortenPaths(text: string, cwd: string): string {
  return text
    .replaceAll(`${cwd}/`, '')
    .replaceAll(`${cwd}\\`, '')
    .replace(/(\/|\b[A-Z]:\\).*[/\\]result[/\\]result\.json/g, REPORT);
}
