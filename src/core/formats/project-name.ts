/** At four bytes each, they stay below the 255 that file systems allow. */
const LONGEST_PROJECT_NAME = 60;

/** Windows keeps these for devices, with any ending. They are refused everywhere, since a project travels. */
const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** The folder for a name as it was typed, in a form that every system and the sandbox take, or why there is none. */
export function folderNameOf(typed: string): { folder: string; problem?: never } | { folder?: never; problem: string } {
  const folder = typed
    .normalize('NFC')
    .replace(/[/\\|]+|:(?!\s)/g, '-')
    .replaceAll('[', '(')
    .replaceAll(']', ')')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[:*?"<>\p{Bidi_Control}\p{Cs}]/gu, '')
    .replace(/ +/g, ' ')
    // A leading dot would hide it, programs take a leading dash for an option, and Windows drops a last dot.
    .replace(/^[ .~-]+|[ .-]+$/g, '');
  if (!/[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(folder)) return { problem: 'A name needs a letter or a digit.' };
  if ([...folder].length > LONGEST_PROJECT_NAME)
    return { problem: `A name can have up to ${LONGEST_PROJECT_NAME} characters.` };
  if (DEVICE.test(folder)) return { problem: `Windows keeps the name “${folder}” for itself. Choose another.` };
  return { folder };
}
