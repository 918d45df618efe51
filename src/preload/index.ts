import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS, type Desktop, type Reply } from '../core/api/desktop';

let started: Promise<void> | undefined;

/** The engine loads when it is first asked for, and so while the page is being drawn. */
function engine(): Promise<void> {
  started ??= ipcRenderer.invoke(CHANNELS.start);
  return started;
}

async function ask<T>(channel: string, argument?: unknown): Promise<T> {
  await engine();
  const reply: Reply<T> = await ipcRenderer.invoke(channel, argument);
  if ('refusal' in reply) throw new Error(reply.refusal);
  return reply.value;
}

function listen<T>(channel: string, listener: (value: T) => void): () => void {
  const relay = (_event: unknown, value: T): void => listener(value);
  ipcRenderer.on(channel, relay);
  return () => void ipcRenderer.off(channel, relay);
}

const desktop: Desktop = {
  platform: process.platform,
  pickFolder: () => ask(CHANNELS.pickFolder),
  pickFile: (folder) => ask(CHANNELS.pickFile, folder),
  pickReplay: () => ask(CHANNELS.pickReplay),
  pickProgram: (title) => ask(CHANNELS.pickProgram, title),
  pickDestination: (name) => ask(CHANNELS.pickDestination, name),
  pathOf: (file) => webUtils.getPathForFile(file),
  openLink: (url) => ask(CHANNELS.openLink, url),
  copy: (text) => ask(CHANNELS.copy, text),
  showFolder: (path) => ask(CHANNELS.showFolder, path),
  openFile: (file) => ask(CHANNELS.openFile, file),
  showFile: (file) => ask(CHANNELS.showFile, file),
  findFiles: (mentions) => ask(CHANNELS.findFiles, mentions),
  takeFolder: () => ask(CHANNELS.takeFolder),
  showing: (run) => ask(CHANNELS.showing, run),
  theme: () => ask(CHANNELS.theme),
  chooseTheme: (theme) => ask(CHANNELS.chooseTheme, theme),
  placePreview: (placement) => ask(CHANNELS.placePreview, placement),
  steerPreview: (action) => ask(CHANNELS.steerPreview, action),
  onRunWanted: (listener) => listen(CHANNELS.runWanted, listener),
  onSignal: (listener) => listen(CHANNELS.signal, listener),
};
contextBridge.exposeInMainWorld('desktop', desktop);

window.addEventListener('message', ({ source, data, ports }) => {
  if (source === window && data === CHANNELS.connect)
    void engine().then(() => ipcRenderer.postMessage(CHANNELS.connect, null, [...ports]));
});
