/** Linear closes an issue that a pull request or a commit names after one of these words, as in "Fixes ENG-12". */
const CLOSING = /\b(?:clos|fix|resolv|complet|implement)\w*:?(?:(?:[\s,]+and)?[\s,]+[a-z][a-z\d]{0,6}-\d+)+/gi;

export function withoutLinearClosing(text: string): string {
  return text.replace(CLOSING, (words) => words.replaceAll('-', '-\u200b'));
}
