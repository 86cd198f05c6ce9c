// Python that parsers get wrong. `parse.slow.test.ts` has CPython confirm each verdict and each line.

export const VALID = [
  ...['', '# nothing', '\n\n', 'a;', 'def f():\n    yield\n', 'lambda a, /, b: a', 'for x in *a, *b: pass'],
  ...['1.', '1_000., 0xfor b, 1e-3.real, .5j, 00, 0_0, 09.5', 'del y,', 'x = *[1], 2', 'print >> a, b', 'é = 𝔘'],
  // Lines and indentation
  '\fx = 1\nif a:\n\f  b\n  \f  c',
  'def f():\n    (bar.\nbaz)\n    x = (a +\n# c\nb)\n    x\n',
  'if a:\r\n  b = 1 + \\\r\n2\r\n',
  'if a:\r b\r',
  'if a:\n\tb\n\tif c:\n\t    d\n # comment\n\te',
  // Soft keywords
  'match, type = case[1:, ::2], -match ** ~1 not in {**a}; match: int',
  'type(x).y = 1\nmatch(a)\nmatch[a] = 1\nlazy = 1',
  'match a, b:\n  case 0, *x: pass\n  case [(1 | -2 + 3j) as c, _] | {"k": A.B(d, e=None), **f} if g: pass',
  // Brackets after `with`
  'with (a / b).open() as c, d as (e, f): pass',
  'with (a as b, c as d,): pass',
  'with (a, b) as c: pass',
  // Precedence
  'not a == b and c or d if -e ** -f ** g else lambda: h < i <= j is not k',
  '(a := b if c else d), [*a.b()], x[a := 1]',
  'async def f(a, b=1, /, *c, d, e=2, **g) -> h:\n  await a ** 2, {i async for i in j if k if l}',
  '@a[0].b\nclass C(D, metaclass=E, *f, **g): x: int = (yield)',
  'f(a for a in b), f(*a or b, c=1, *d)',
  // Strings
  String.raw`rb'\'#', r"C:\Users", b"\u", "\N{BULLET}\d" 'a', f"{a!r:>{b}} {{c}} {d=} \N{BULLET} {e:'^5} {f != g}"`,
];

/** The minor version of Python 3 that first took each. */
export const VALID_SINCE = [
  [11, 'a[*b]\ndef f(*c: *T): pass\ntry: a\nexcept* B: c'],
  [12, `f"{a["b"]} {"#"} {'"""'} {\n c # d\n}"`],
  [12, 'type X[T: int, *U, **V] = list[T]\nclass C[T]: pass'],
  [13, 'def f[T = int, *U = *V](): pass'],
  [14, 't"{a}"\ntry: a\nexcept A, B: c'],
  [15, 'lazy import a\nlazy from b import c'],
];

/** Each has its first mistake on its last line. */
export const INVALID = [
  ...['x = = 1', 'a b', 'x = 1 y = 2', 'x =', 'print "a"', 'a <> b', 'a ? b', 'a \\ b', '0755', '1__0', '1a'],
  ...['f(1,', 'a)', '(a]', 'x = class', 'async = 1', 'a if b', 'a + not b', 'a := 1', 'a as b', '(*a)', 'a[]'],
  // Indentation and clauses
  ...['x = 1\n  y = 2', 'if a:\nb', 'if a:', 'if a:\n    b\n  c', 'if a:\n\tb\n        c', 'if a:\n  b\n else: c'],
  ...['else: a', 'try: a\nb', 'try: a\nelse: b', 'while a: b\nelif c: d', 'if a: if b: c', '@a\nb = 1'],
  // Parameters and arguments
  ...['def f(a=1, b): pass', 'def f(*): pass', 'def f(*, **a): pass', 'def f(**a, b): pass', 'def f(/): pass'],
  ...['def f(*a, *b): pass', 'def f(*a=1): pass', 'def f(a b): pass', 'def f(a,, b): pass', 'def f(lambda): pass'],
  ...['f(a=1, b)', 'f(**a, *b)', 'f(a.b=1)', 'f(a for a in b, c)', 'f(c, a for a in b)', 'f(from=1)', 'a.class'],
  // Targets
  ...['1 = 2', 'f() = 1', 'a, b += 1', 'a, b: int', 'a + b = c', 'for f() in a: pass', 'del f()', 'with a as 1: pass'],
  // Imports
  ...['import', 'import a,', 'import a as b.c', 'from a import', 'from a import ()', 'from a import b.c', 'import *'],
  // Strings
  ...['"open', '"""open', String.raw`"C:\Users"`, String.raw`"\x4"`, 'b"é"', '"a" b"c"', 'ur"a"'],
  ...['f"{"', 'f"}"', 'f"{}"', 'f"{a b}"', 'f"{a!x}"'],
  // Collections and patterns
  ...['{a: b, c}', '{a, b: c}', '[a for b]', 'match a:\n  pass', 'match a:\n  case b + 1: pass'],
];
