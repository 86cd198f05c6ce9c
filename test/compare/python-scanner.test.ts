import { describe, expect, test } from 'vitest';
import { pythonScanner } from '../../src/compare/packaging/code/python.js';
import { compare, packaging, wheelPackage } from './packages.js';

const TOP = 'import builtins as _builtins\nimport sys\nimport pulumi\nfrom . import _utilities\n';
const RESOURCE = `__all__ = ['Box']
class Box:
    """
    import pulumi
    import w as widget
    import subprocess, pulumi_std

    $ pulumi import w:index:Box a, or eval(b) and os.system(c)
    """
`;

const scan = (code, path = 'w/a.py') => pythonScanner(['w/a.py']).scan(path, Buffer.from(code));

/** The filter treats a file's top and the rest differently, so each case is tried in both. */
describe.each([
  ['alone', (code) => `${code}\n`],
  ['at the top of a generated file', (code) => `${TOP}${code}\n${RESOURCE}`],
  ['at its end', (code) => `${TOP}${RESOURCE}${code}\n`],
  ['at the end of a file from Windows', (code) => `\ufeff${TOP}${RESOURCE}${code}\n`.replaceAll('\n', '\r\n')],
])('%s', (_, within) => {
  function usesIn(code) {
    const { uses, isUnparsed } = scan(within(code));
    expect(isUnparsed).toBe(false);
    return [...new Set(uses.map(({ name }) => name))].join(' ');
  }

  test.each([
    ['os.system(x)', 'os.system'],
    ['import os as _os; _os.system(x)', 'os.system'],
    ['from os import system as s', 'os.system'],
    ['import os.path\nos.popen(x)', 'os.popen'],
    ['from os import *\nexecvp(x, [])', 'os.exec'],
    ['import os\nx = os\ny = x\ny.spawnl(z)', 'os.spawn'],
    ['import os\nx, y = 1, os\ny.forkpty()', 'os.fork'],
    ['import os\nrun = os.system', 'os.system'],
    ['import os\ndef f(self, a=os): self.b = a or None; self.b.system(x)', 'os.system'],
    ['def f(): o.system(x)\nimport os as o', 'os.system'],
    ['import os as o\n(o\n  .system) (x)', 'os.system'],
    ['import os\ngetattr(os, "system")(x)', 'os.system'],
    ['import posix; posix.system(x)', 'os.system'],
    ['from . import _utilities as u\no = u.os\no.system(x)', 'os.system'],
    ['from ._utilities import os as o\no.system(x)', 'os.system'],
    ['sys.modules["os"].system(x)', 'os.system'],
    ['__import__("os").system(x)', '__import__ os.system'],
    ['import importlib as i\ni.import_module("os").system(x)', 'os.system'],
    ['from importlib import import_module as load\nload(name="socket")', 'socket'],
    ['import asyncio as a\na.create_subprocess_shell(x)', 'asyncio.create_subprocess'],
    ['from asyncio.subprocess import create_subprocess_exec', 'asyncio.create_subprocess'],
    ['import urllib as u\nu.request.urlopen(x)', 'urllib.request'],
    ['from http import client as c', 'http.client'],
    ['from \\\n  subprocess import run', 'subprocess'],
    ['if x: import json, ctypes', 'ctypes'],
    ['e = eval', 'eval'],
    ['from builtins import exec as e', 'exec'],
    ['import builtins as b\ngetattr(b, "eval")', 'eval'],
    ['__builtins__["exec"](x)', 'exec'],
    ['def f(exec): pass\nexec(x)', 'exec'],
    [`x = f"{'"""'}"\nexec(x)\n# """`, 'exec'],
    ['# a comment ends at a carriage return\rexec(x)', 'exec'],
  ])('%j uses %s', (code, names) => {
    expect(usesIn(code)).toBe(names);
  });

  test.each([
    'import os, asyncio, importlib\nos.environ.get(x), asyncio.sleep(1), importlib.import_module(name)',
    'import os.path as p\nfrom os import *\nfrom urllib import parse\np.join(getcwd())',
    'import asyncio\nx = asyncio.subprocess.PIPE',
    'def f(os, eval, socket, requests): return os.system, eval, socket.port, requests',
    'class A:\n  exec: int\n  def eval(self): self.exec(self.os.system)\n  @eval.setter\n  def eval(self): pass',
    'from . import socket, subprocess\nfrom .requests import get',
    'x = "eval(a)"  # import socket',
  ])('%j uses nothing', (code) => {
    expect(usesIn(code)).toBe('');
  });

  test('foreign imports are listed, unless their block guards them', () => {
    const guarded =
      'try:\n  import a\nexcept E:\n  import b\nif typing.TYPE_CHECKING:\n  import c\nelif False: import d';
    const { imports } = scan(within(`${guarded}\nelse:\n  import e.f, json, w\ndef g():\n  from h import i`));
    expect(imports.map(({ module }) => module).filter((module) => module !== 'pulumi')).toEqual(['e', 'h']);
  });

  test('a download location is found where it is set for the plugin', () => {
    const code = 'o.plugin_download_url = "a"\nf(plugin_download_url=("b"), download_url="c")';
    expect(scan(within(code)).locations.map(({ value }) => value)).toEqual(['a', 'b']);
    expect(scan(within(code), 'w/_utilities.py').locations.map(({ value }) => value)).toEqual(['a', 'b', 'c']);
  });
});

const module = (code) => wheelPackage('1.0.0', { 'w/a.py': `import os as _os\n${code}\n` });

test('a use through an alias is reported at its line, and so is its removal', async () => {
  expect(await packaging(module(''), module('_os.system(x)'))).toEqual([
    'warning unexpected-code w/a.py:2 New code starts processes (os.system) in w/a.py',
  ]);
  expect(await packaging(module('_os.system(x)'), module(''))).toEqual([
    'info unexpected-code w/a.py:2 Code that starts processes was removed from w/a.py',
  ]);
});

test.each(['eval( ]]]', `eval(${'('.repeat(200_000)}`])(
  'suspect code that does not parse is admitted, %#',
  async (code) => {
    const { report } = await compare(module(''), module(code));
    expect(report.unanalysed).toEqual([{ file: 'w/a.py', reason: expect.stringContaining('unexpected code') }]);
  },
);

test('a mistake on one line hides no use on another', () => {
  expect(scan('print "a"\nimport socket\n')).toMatchObject({ uses: [{ name: 'socket', line: 2 }], isUnparsed: true });
});
