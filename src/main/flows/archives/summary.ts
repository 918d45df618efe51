import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bullets, paragraphs } from '../../../core/formats/markdown';
import { progressIn, readTracker } from '../../../core/formats/tracker';
import { trackerText } from '../../engine/classic/tracker-reader';
import { save } from '../../system/stored';
import type { FlowPlace } from '../files';
import { CONFIG_FILE, loadFlowFolder } from '../load';
import { ARCHIVES_FOLDER, locateArchive } from '.';

const SUMMARY_FILE = 'summary.md';

/** What an archive's trackers say was done. It is saved in the archive as `path`, unless that has a summary already. */
export function summariseArchive(
  place: FlowPlace,
  timestamp: string,
): { text: string; path: string; isSaved: boolean } {
  const [folder, label] = [locateArchive(place, timestamp), `${ARCHIVES_FOLDER}/${place.flow}/${timestamp}`];
  const sections = loadFlowFolder(folder, `${label}/${CONFIG_FILE}`).flow.loops.flatMap((loop) => {
    const tracker = readTracker(loop.tracker ? trackerText(folder, loop) : '');
    const { completed, total } = progressIn(tracker);
    const entries = tracker.boxes.map(
      ({ ticked, text }) => `[${ticked ? 'x' : ' '}] ${text.replace(/ \{[^{]*\}$/, '')}`,
    );
    return [
      `## ${loop.name}`,
      total ? `${completed} of ${total} done.` : 'Its tracker lists nothing.',
      bullets(entries),
    ];
  });
  const text = `${paragraphs([`# ${place.flow}, archived ${timestamp}`, ...sections])}\n`;
  const isSaved = !existsSync(join(folder, SUMMARY_FILE));
  if (isSaved) save(join(folder, SUMMARY_FILE), text);
  return { text, path: `${label}/${SUMMARY_FILE}`, isSaved };
}
