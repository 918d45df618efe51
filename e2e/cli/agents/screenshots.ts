// A task's screenshot reaches the model, through an agent's real CLI.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { withScreenshots } from '../../../src/core/formats/screenshots';
import { addScreenshot } from '../../../src/main/projects/screenshots';
import { run } from '../../support/cli';
import { png } from '../../support/images';
import type { Move } from '../../support/model';
import { isFull } from '../../support/sweep';
import { type Cli, connected } from './contract';

/** The scripted model keeps only the text of a request, so this stands before it and keeps the whole. */
async function startRecorder(url: string) {
  const bodies: string[] = [];
  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming);
    bodies.push(body.toString());
    const { method, headers } = incoming;
    request(url + incoming.url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
      .on('error', () => response.destroy())
      .end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { bodies, url: `http://127.0.0.1:${server.address().port}` };
}

/** `look` is how its model opens an image, for a CLI that has no option to attach one. */
export function testScreenshots(cli: Cli, look?: (path: string) => Move) {
  test.runIf(isFull).each([[[]], [['--no-sandbox']]])(
    'a screenshot reaches the model on each try, unasked %j',
    async (flags) => {
      const { world, model } = await connected(
        cli,
        ({ prompt, resultPath }) => [
          ...(look ? [look([...prompt.matchAll(/`([^`]+\.png)`/g)].at(-1)[1])] : []),
          ...(prompt.includes('The logo is missing') ? [cli.write('logo.txt', 'Tea')] : []),
          cli.write(resultPath, '{"status":"done","summary":"Mended"}'),
        ],
        { 'test.js': "require('node:assert').ok(require('node:fs').existsSync('logo.txt'), 'The logo is missing');" },
      );
      const recorder = await startRecorder(model.url);
      cli.connect(world, recorder.url);
      const task = withScreenshots('Add the logo', [addScreenshot(world.data, world.project, png())]);
      const { stdout } = await run(world, [
        'loop',
        task,
        '--agent',
        cli.agent,
        '--max-iterations',
        '2',
        '--json',
        ...flags,
      ]);

      expect(JSON.parse(stdout), stdout).toMatchObject({ status: 'done', sandboxed: flags.length === 0 });
      const counts = recorder.bodies.map((body) => body.split(png().toString('base64')).length - 1);
      // The second try goes on with the conversation, which has the first one's copy.
      expect(Math.max(...counts)).toBe(2);
      expect(world.git('show', '--format=', '--name-only')).toBe('logo.txt');
    },
  );
}
