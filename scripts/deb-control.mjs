// What dpkg runs for the .deb, whichever tool makes it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Writes the files that keep bubblewrap's AppArmor profile installed, and gives their paths.
 * @param {string} folder
 * @param {string} installed The app's folder on the person's system.
 * @param {string} [start] What `postinst` begins with.
 * @returns {{ postinst: string, prerm: string, triggers: string }}
 */
export function writeDebControl(folder, installed, start = '#!/bin/sh') {
  const write = (/** @type {string} */ name, /** @type {string} */ text, mode = 0o755) => {
    writeFileSync(join(folder, name), `${text}\n`, { mode });
    return join(folder, name);
  };
  const script = `sh '${installed}/resources/app/resources/apparmor/profile.sh'`;
  return {
    postinst: write('postinst', `${start}\n${script} install || true`),
    prerm: write('prerm', `#!/bin/sh\n${script} remove || true`),
    // Runs `postinst` again when another package changes the profiles, so that ours gives way to one that comes later.
    triggers: write('triggers', 'interest-noawait /etc/apparmor.d', 0o644),
  };
}
