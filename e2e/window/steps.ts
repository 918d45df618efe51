// What a person does and sees, for tests whose subject is something else.
import type { Locator, Page } from '@playwright/test';
import type { World } from '../support/world';
import type { App } from './app';
import { expect } from './fixtures';

export const FIX_SUM = "echo 'exports.add = (a, b) => a + b;' > sum.js";

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const runStatus = (page: Page) => page.getByRole('status', { name: 'Run status' });
export const taskBox = (page: Page) => page.getByRole('textbox', { name: 'What should be done?' });
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const screenOf = (page: Page, pane = 'Terminal of agent-1') => region(page, pane).locator('.xterm-rows');

export async function openTab(page: Page, name: string) {
  await page.getByRole('navigation').getByRole('button', { name }).click();
}

/** Picks a row up by keyboard. dnd-kit begins to listen for arrows in a timer, which a test's next key can overtake. */
export async function liftRow(handle: Locator) {
  await handle.press('Space');
  await handle.page().evaluate(() => new Promise((resolve) => setTimeout(resolve)));
}

/** Lets go of a dragged row. For a moment after that, too short for a person, dnd-kit swallows clicks and selections. */
export async function dropRow(page: Page) {
  await page.mouse.up();
  await page.waitForFunction(() => {
    let hasArrived = false;
    document.head.onclick = () => (hasArrived = true);
    document.head.dispatchEvent(new Event('click'));
    return hasArrived;
  });
}

export async function chooseCommandAgent(page: Page, command: string) {
  await openTab(page, 'Settings');
  await region(page, 'Default').getByLabel('Agent', { exact: true }).selectOption('A command');
  await page.getByLabel('Command line').fill(command);
  await openTab(page, 'Flows');
  await expect(region(page, 'What will run').getByTitle(command)).toBeVisible();
}

export async function runTask(page: Page, task = 'Make add() add') {
  await taskBox(page).fill(task);
  await button(page, 'Run').click();
}

export async function chooseFromMenu({ electron }: App, id: string) {
  await electron.evaluate(({ Menu }, item) => Menu.getApplicationMenu().getMenuItemById(item).click(), id);
}

/** Lets an agent that is in `await_note NAME` go on. */
export function release(world: World, name = 'go') {
  world.write({ [name]: '' }, world.notes);
}

/** Drags a real file or folder in from outside the window. */
export async function drop(page: Page, path: string) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x: 500, y: 40, data });
  }
}
