const SUBJECT_KEYS = [
  'command',
  'file_path',
  'filePath',
  'notebook_path',
  'pattern',
  'path',
  'dir_path',
  'url',
  'query',
  'description',
  'subject',
];

/** What a tool call is about: its command, file or query. */
export function subjectOf(input: Record<string, unknown>): string {
  return SUBJECT_KEYS.map((key) => input[key]).find((value) => typeof value === 'string') ?? '';
}
