import { expect, test } from 'vitest';
import { secretsOfEnvFile, secretsOfEnvironment } from './secrets';

test('a secret is known by its name, or by its place in an address', () => {
  const plain = {
    PWD: '/p',
    SSH_AUTH_SOCK: '/s',
    GIT_AUTHOR_NAME: 'Ada',
    TOKEN_FILE: '/t',
    KEYBOARD: 'us',
    PATH: '/b',
    COOKIE_DOMAIN: 'localhost',
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: '128000',
  };
  const secret = {
    OPENAI_API_KEY: '1',
    GH_TOKEN: '2',
    PGPASSWORD: '3',
    AWS_SECRET_ACCESS_KEY: '4',
    DB_URL: 'pg://me:5@db',
  };
  expect(secretsOfEnvironment({ ...plain, ...secret })).toEqual(['1', '2', '3', '4', '5']);
});

test('a value in a .env file counts if it looks random, and an ordinary one only when strict', () => {
  const ordinary = [
    'development',
    'http://localhost:3000/api/v1',
    'claude-sonnet-4-5-20250929',
    'MyCompanyProductionApp',
  ];
  const random = [
    '9f86d081884c7d659a2f',
    '3b241101-e2bb-4255-8caf-4136c566a962',
    'https://hooks.example/T0/q8ZrT2mXv7LpW4',
  ];
  const file = { ...Object.fromEntries([...ordinary, ...random].entries()), PORT: '3000', PASS: 'hunter2' };
  expect(secretsOfEnvFile(file, false)).toEqual([...random, 'hunter2']);
  expect(secretsOfEnvFile(file, true)).toEqual([...ordinary, ...random, 'hunter2']);
});
