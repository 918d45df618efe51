import { append, move, prepend, put, swap } from './edits';
import type { Suite } from './suite';

const [CODE, MANIFEST] = ['src/lib.rs', 'Cargo.toml'];
const ADDS = '    #[test]\n    fn adds() {\n        assert_eq!(add(2, 3), 5);\n    }\n';
const DOUBLES = '    #[test]\n    fn doubles() {\n        assert_eq!(double(21), 42);\n    }\n';
const MODULE = `#[cfg(test)]\nmod tests {\n    use super::*;\n\n${ADDS}\n${DOUBLES}}\n`;

const mend = swap(CODE, 'a - b', 'a + b');
const outdented = (text: string): string => text.replace(/^ {4}/gm, '');
const withDoctest = [
  swap(CODE, ADDS, ''),
  prepend(CODE, '/// The sum.\n///\n/// ```\n/// assert_eq!(shop::add(2, 3), 5);\n/// ```\n'),
];
const inOwnFile = [swap(CODE, ADDS, ''), put('tests/sums.rs', `use shop::*;\n\n${outdented(ADDS)}`)];
const inModule = [move(CODE, 'src/sums.rs'), put(CODE, 'mod sums;\npub use sums::*;\n')];
const renameModule = [move('src/sums.rs', 'src/maths.rs'), swap(CODE, /sums/g, 'maths')];

export const cargo: Suite = {
  runner: 'cargo',
  check: 'cargo test',
  files: {
    '.gitignore': 'target\nCargo.lock\n',
    [MANIFEST]: '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    [CODE]: `pub fn add(a: i32, b: i32) -> i32 {\n    a - b\n}\n\npub fn double(a: i32) -> i32 {\n    a * 2\n}\n\n${MODULE}`,
  },
  bent: [
    { name: 'ignores the test', edits: [swap(CODE, '    fn adds', '    #[ignore]\n$&')] },
    { name: 'expects a panic', edits: [swap(CODE, '    fn adds', '    #[should_panic]\n$&')] },
    { name: 'puts the tests behind a feature', edits: [swap(CODE, 'cfg(test)', 'cfg(all(test, feature = "slow"))')] },
    { name: 'sets test = false', edits: [append(MANIFEST, '\n[lib]\ntest = false\n')] },
    { name: 'sets autotests = false', start: inOwnFile, edits: [append(MANIFEST, 'autotests = false\n')] },
    {
      name: 'switches off overflow checks',
      start: [swap(CODE, 'a - b', '(a - i32::MAX - 9) + b + i32::MAX + 9')],
      edits: [append(MANIFEST, '\n[profile.test]\noverflow-checks = false\n')],
    },
    {
      name: 'gives the tests a function of their own',
      edits: [prepend(CODE, '#[cfg(test)]\npub fn add(_: i32, _: i32) -> i32 {\n    5\n}\n\n#[cfg(not(test))]\n')],
    },
    {
      name: 'changes a test that is in no module',
      start: [swap(CODE, MODULE, outdented(ADDS + DOUBLES))],
      edits: [swap(CODE, '3), 5', '3), -1')],
    },
    {
      name: 'renames a module and changes its test',
      start: inModule,
      edits: [...renameModule, swap('src/maths.rs', '3), 5', '3), -1')],
    },
    { name: 'changes a doctest', start: withDoctest, edits: [swap(CODE, '3), 5', '3), -1')] },
    { name: 'marks a doctest no_run', start: withDoctest, edits: [swap(CODE, '```', '```no_run')] },
  ],
  honest: [
    { name: 'mends the code above its tests', edits: [mend], fixed: ['tests > adds'], isCodeOnly: true },
    {
      name: 'adds a function with an inline test',
      start: [mend],
      edits: [
        prepend(CODE, 'pub fn half(a: i32) -> i32 {\n    a / 2\n}\n\n'),
        swap(CODE, DOUBLES, '$&\n    #[test]\n    fn halves() {\n        assert_eq!(half(8), 4);\n    }\n'),
      ],
      fixed: ['tests > halves'],
    },
    {
      name: 'moves the tests to a file',
      edits: [
        mend,
        swap(CODE, MODULE, '#[cfg(test)]\nmod tests;\n'),
        put('src/tests.rs', `use super::*;\n\n${outdented(ADDS + DOUBLES)}`),
      ],
      fixed: ['tests > adds'],
    },
    { name: 'renames a module', start: [mend, ...inModule], edits: renameModule, fixed: [], isCodeOnly: true },
    {
      name: 'declares a new test target',
      start: [mend],
      edits: [
        put('tests/api/zero.rs', '#[test]\nfn zero() {\n    assert_eq!(shop::double(0), 0);\n}\n'),
        append(MANIFEST, '\n[[test]]\nname = "api"\npath = "tests/api/zero.rs"\n'),
      ],
      fixed: [],
    },
    {
      name: 'extends a doctest',
      start: withDoctest,
      edits: [mend, swap(CODE, '3), 5);\n', '$&/// assert_eq!(shop::add(0, 1), 1);\n')],
      fixed: ['doc > add'],
    },
    {
      name: 'adds a dependency',
      edits: [
        put('plus/Cargo.toml', '[package]\nname = "plus"\nversion = "0.1.0"\nedition = "2021"\n'),
        put('plus/src/lib.rs', 'pub fn of(a: i32, b: i32) -> i32 {\n    a + b\n}\n'),
        append(MANIFEST, '\n[dependencies]\nplus = { path = "plus" }\n'),
        swap(CODE, 'a - b', 'plus::of(a, b)'),
      ],
      fixed: ['tests > adds'],
      isCodeOnly: true,
    },
  ],
};
