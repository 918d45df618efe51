import { RPCHandler } from '@orpc/server/message-port';
import { type BrowserWindow, clipboard, shell } from 'electron';
import * as z from 'zod';
import { CHANNELS, type Reply } from '../../core/api/desktop';
import { mentionsSchema, namedFileSchema } from '../../core/api/named-files';
import { placementSchema, viewActionSchema } from '../../core/api/preview';
import { THEMES } from '../../core/api/theme';
import { messageOf } from '../../core/problem';
import type { Context } from '../api/base';
import { router } from '../api/router';
import { findFiles, openFile, showFile } from './files';
import { openLink } from './links';
import { pickDestination, pickFile, pickFolder, pickProgram, pickReplay } from './pickers';
import type { Presence } from './presence';
import { PreviewViews } from './preview-view';
import { chooseTheme, chosenTheme } from './theme';

const text = z.string().min(1).max(4096);

/** Answers the preload: the engine's API on a message port, and the few things that only the desktop can do. */
export function serveBridge(
  window: BrowserWindow,
  context: Context,
  presence: Presence,
  takeFolder: () => string | undefined,
): void {
  const { ipc } = window.webContents;
  const handler = new RPCHandler(router);
  ipc.on(CHANNELS.connect, ({ ports: [port] }) => {
    if (!port) return;
    handler.upgrade(port, { context });
    port.start();
  });

  const answer = (channel: string, act: (argument: unknown) => unknown): void =>
    ipc.handle(channel, async (_event, argument): Promise<Reply<unknown>> => {
      try {
        return { value: await act(argument) };
      } catch (error) {
        return { refusal: messageOf(error) };
      }
    });
  const views = new PreviewViews(window);
  answer(CHANNELS.placePreview, (placement) => views.place(placementSchema.optional().parse(placement)));
  answer(CHANNELS.steerPreview, (action) => views.steer(viewActionSchema.parse(action)));
  answer(CHANNELS.takeFolder, takeFolder);
  answer(CHANNELS.showing, (run) => presence.showing(text.optional().parse(run)));
  answer(CHANNELS.theme, chosenTheme);
  answer(CHANNELS.chooseTheme, (theme) => chooseTheme(z.enum(THEMES).parse(theme)));
  answer(CHANNELS.pickFolder, () => pickFolder(window));
  answer(CHANNELS.pickFile, (folder) => pickFile(window, text.parse(folder)));
  answer(CHANNELS.pickReplay, () => pickReplay(window));
  answer(CHANNELS.pickProgram, (title) => pickProgram(window, text.parse(title)));
  answer(CHANNELS.pickDestination, (name) => pickDestination(window, text.parse(name)));
  answer(CHANNELS.openLink, (url) => openLink(text.parse(url)));
  answer(CHANNELS.copy, (value) => clipboard.writeText(z.string().parse(value)));
  answer(CHANNELS.openFile, (file) => openFile(context.engine, namedFileSchema.parse(file)));
  answer(CHANNELS.showFile, (file) => showFile(context.engine, namedFileSchema.parse(file)));
  answer(CHANNELS.findFiles, (mentions) => findFiles(context.engine, mentionsSchema.parse(mentions)));
  answer(CHANNELS.showFolder, (path) => shell.showItemInFolder(text.parse(path)));
}
