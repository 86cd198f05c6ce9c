"""Reads a JSON list of sources, and writes what `ast` makes of each: the line of its error, or its nodes."""

import ast
import json
import re
import sys
import warnings

warnings.simplefilter("ignore")

RENAMED = {"BoolOp": "BinOp", "Compare": "BinOp", "TryStar": "Try", "TemplateStr": "JoinedStr"}
# Our tree keeps only part of a pattern, and before 3.12 Python gave no true positions within an f-string.
UNCOMPARED = (ast.pattern, ast.JoinedStr, getattr(ast, "TemplateStr", ast.JoinedStr))


def nodes_of(source):
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", source)
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + units(line))

    def offset(line, column):
        return starts[line - 1] + units(lines[line - 1].encode()[:column].decode())

    pending = [ast.parse(source)]
    while pending:
        node = pending.pop()
        kind = type(node).__name__.replace("Async", "")
        kind = RENAMED.get(kind, kind)
        if isinstance(node, ast.stmt):
            yield f"{kind} {offset(node.lineno, node.col_offset)}"
        elif isinstance(node, ast.expr):
            yield f"{kind} {offset(node.lineno, node.col_offset)}-{offset(node.end_lineno, node.end_col_offset)}"
        if not isinstance(node, UNCOMPARED):
            pending.extend(ast.iter_child_nodes(node))


def units(text):
    """The length that JavaScript gives the text."""
    return len(text.encode("utf-16-le")) // 2


def judge(source):
    try:
        return {"nodes": sorted(nodes_of(source))}
    except SyntaxError as error:
        return {"line": error.lineno, "message": error.msg}


json.dump([judge(source) for source in json.load(sys.stdin.buffer)], sys.stdout)
