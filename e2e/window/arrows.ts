import type { Page } from '@playwright/test';

/** From now on, notes each different drawing of the arrows, however briefly it lasts. Gives the way to read them. */
export async function watchArrows(page: Page) {
  const drawings = await page.evaluateHandle(() => {
    const seen = new Set<string>();
    const note = () => {
      const paths = [...document.querySelectorAll('.react-flow__edge-path')];
      const ends = paths.map((path) =>
        path
          .getAttribute('d')
          .match(/-?[\d.]+/g)
          .map((each) => Math.round(Number(each) + 0.1)),
      );
      seen.add(ends.join('\n'));
    };
    note();
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, attributeFilter: ['d'] });
    return seen;
  });
  return () => drawings.evaluate((seen) => [...seen]);
}
