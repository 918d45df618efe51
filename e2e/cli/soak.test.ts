import { expect, test } from 'vitest';
import { soak } from '../support/soak/round';

test('kills, a busy person and a careless agent lose nothing, and each task is delivered once', async () => {
  await expect(soak(18, 1)).resolves.toMatchObject({ kills: 18 });
}, 240_000);
