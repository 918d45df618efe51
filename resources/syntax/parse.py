"""Usage: python -IBS parse.py OLDEST_MINOR_VERSION FILE...

Prints a line of JSON for each file that does not compile. Nothing is imported or run.
"""

import ast
import json
import sys
import warnings

# Notebooks that are kept as scripts await at the top, and hold lines for IPython.
FLAGS = getattr(ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0)
MAGICS = ("%", "!")


def fault_in(path):
    try:
        with open(path, "rb") as file:
            compile(file.read(), path, "exec", FLAGS, dont_inherit=True)
    except SyntaxError as error:
        # A codec may come from a package, and those are not loaded.
        if "encoding" not in error.msg and not (error.text or "").lstrip().startswith(MAGICS):
            return {"file": path, "line": error.lineno or 1, "cause": error.msg}
    except (OSError, ValueError, RecursionError, MemoryError):
        pass
    return None


def main():
    if sys.version_info < (3, int(sys.argv[1])):
        return
    warnings.simplefilter("ignore")
    for fault in filter(None, map(fault_in, sys.argv[2:])):
        print(json.dumps(fault))


main()
