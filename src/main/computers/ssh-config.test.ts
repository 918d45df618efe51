import { expect, test } from 'vitest';
import { makeWorld } from '../../../e2e/support/make-world';
import { configuredHosts } from './ssh-config';

test("the config's hosts are offered, with those of its includes and without patterns", () => {
  const world = makeWorld({}, { git: false });
  expect(configuredHosts(world.env)).toEqual([]);
  world.write(
    {
      '.ssh/config': [
        '\uFEFFHOST one Two # three',
        '  HostName not-this',
        'Host *.example.com web? !bastion -oProxyCommand=x "a b"',
        'include conf.d/*.conf "~/with space" missing config',
        'Match host nor-this',
        '\thost=last one',
      ].join('\r\n'),
      '.ssh/conf.d/b.conf': 'Host b\nInclude config\n',
      '.ssh/conf.d/a.conf': 'Host = "a"',
      '.ssh/conf.d/a.conf.bak': 'Host backup',
      'with space': 'Host spaced',
    },
    world.env.HOME,
  );
  expect(configuredHosts(world.env)).toEqual(['one', 'Two', 'a', 'b', 'spaced', 'last']);
});
