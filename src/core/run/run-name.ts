// A run is named after what was asked: briefly, and on one line.
const LENGTH = 72;
/** Says what kind of text follows, and nothing of what it asks. */
const LABEL =
  /^(the |my )?(tasks?|task list|to-?dos?( list)?|(implementation )?plan|backlog|prompt|goal|objective|request|prd):?$/i;

function linesOf(text: string): string[] {
  return text
    .trim()
    .split('\n', 20)
    .map((line) =>
      line
        .replace(/[\p{Cc}\s]+/gu, ' ')
        .trim()
        .replace(/^#+ /, ''),
    )
    .filter((line) => line && line !== '---');
}

/** Ends with a whole word, unless that would lose most of it. */
function shortened(line: string, length: number): string {
  if (line.length <= length) return line;
  const space = line.lastIndexOf(' ', length - 1);
  const kept = line.slice(0, space > length / 3 ? space : length - 1);
  return `${kept.replace(/[,;:.\ud800-\udbff]$/, '')}…`;
}

/** The first line that says something. */
export function titleOf(asked: string): string {
  const lines = linesOf(asked);
  return shortened(lines.find((line) => !LABEL.test(line)) ?? lines[0] ?? '', LENGTH);
}

/** The list's own title or, where that says nothing, such as "Search and 2 more tasks". Empty for an empty list. */
export function titleOfTasks(titles: string[], heading = ''): string {
  const own = titleOf(heading);
  if (own && !LABEL.test(own)) return own;
  const more = titles.length - 1;
  const rest = more > 0 ? ` and ${more} more ${more === 1 ? 'task' : 'tasks'}` : '';
  return shortened(linesOf(titles[0] ?? '')[0] ?? '', LENGTH - rest.length) + rest;
}
