import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn } from './stored';
import { root } from './world';

/** Texts that only the SDK's own code has, each with a file of it that shows so. */
const TRACES = {
  'Failed to connect to Temporal server': '@temporalio/client/lib/connection.js',
  'temporal-typescript': '@temporalio/worker/lib/connection-options.js',
  'Activity context not initialized': '@temporalio/activity/lib/index.js',
  'Unknown encoding: ': '@temporalio/common/lib/converter/payload-converter.js',
  'grpc.keepalive_time_ms': '@grpc/grpc-js/build/src/transport.js',
};

/** The files below `folder` that are of Temporal's SDK, or have some of it bundled. */
export function sdkFilesIn(folder: string) {
  for (const [text, file] of Object.entries(TRACES))
    if (!readFileSync(join(root, 'node_modules', file), 'utf8').includes(text))
      throw new Error(`"${text}" is no longer in ${file}. Choose another trace.`);
  const hasTrace = (code: string) => Object.keys(TRACES).some((text) => code.includes(text));
  return filesIn(folder).filter(
    (file) => /@temporalio|@grpc/.test(file) || (/\.[cm]?js$/.test(file) && hasTrace(readFileSync(file, 'utf8'))),
  );
}
