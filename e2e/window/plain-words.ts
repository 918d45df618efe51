import type { Page } from '@playwright/test';
import { unplainIn } from '../support/plain-words';
import { expect } from './fixtures';

/** Details sections, terminals, editors and fields. */
const EXACT = '.disclosure-body, .activity-detail, .xterm, .monaco-editor, textarea, script, style';

/** Nothing that can be read on the page, outside details, terminals and editors, is jargon or a shell command. */
export async function expectPlainWords(page: Page) {
  const texts = await page.evaluate((exact) => {
    const ownText = (element: Element) =>
      [...element.childNodes].map((node) => (node.nodeType === Node.TEXT_NODE ? node.textContent : '')).join('');
    return [...document.body.querySelectorAll('*')]
      .filter((element) => !element.closest(exact) && (element.closest('select') ?? element).checkVisibility())
      .map((element) => ownText(element).trim())
      .filter(Boolean);
  }, EXACT);
  expect(texts).not.toEqual([]);
  expect(texts.flatMap((text) => unplainIn(text).map((found) => `"${found}" in: ${text}`))).toEqual([]);
}
