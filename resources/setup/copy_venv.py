"""Usage: THEIR_VENV/bin/python -IBS copy_venv.py TARGET

Makes an environment at TARGET with the packages of the one that runs this. Whatever led into the person's folder
($RALPH_ORIGINAL) leads into the worktree ($RALPH_COPY) instead.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

SOURCE = Path(os.path.abspath(sys.executable)).parent.parent
TARGET = Path(os.path.abspath(sys.argv[1]))
BIN = "Scripts" if os.name == "nt" else "bin"
# The environment is first, because it usually lies inside the folder.
PAIRS = [(SOURCE, TARGET), (Path(os.environ["RALPH_ORIGINAL"]), Path(os.environ["RALPH_COPY"]))]
MOVES = {str(spelling): str(new) for old, new in PAIRS for spelling in (old, old.resolve())}
# Either a plain first line, or the detour through sh that installers take for a path with a space.
SHEBANG = re.compile(rb"#!/bin/sh\n'''exec' (.*?)/bin/(py[\w.]*).*\n' '''\n|#!(.*?)/bin/(py[\w.]*).*\n")


def as_literal(path):
    return re.sub(r"""[\\'"]""", r"\\\g<0>", path)


def as_url(path):
    return quote(path.replace(os.sep, "/"), safe="/:")


def moved(text, spell=str):
    """One pass, because the worktree may lie inside the person's folder."""
    spellings = (str, lambda path: repr(path)[1:-1], as_url, lambda path: path.replace(os.sep, "/"))
    moves = {each(old): spell(new) for old, new in MOVES.items() for each in spellings}
    pattern = r"""(?<![\w.-])(%s)(?=[/\\'"\r\n]|$)""" % "|".join(map(re.escape, moves))
    return re.sub(pattern, lambda match: moves[match.group(1)], text)


def moved_bytes(data, spell=str):
    return os.fsencode(moved(os.fsdecode(data), spell))


def script(data):
    match = SHEBANG.match(data)
    if not match:
        return data if b"\0" in data else moved_bytes(data)
    python = str(TARGET / BIN / os.fsdecode(match.group(2) or match.group(4)))
    if not os.path.exists(python):
        return data
    is_plain = len(python) < 120 and not re.search(r"\s", python)
    head = "#!%s\n" % python if is_plain else "#!/bin/sh\n'''exec' %s \"$0\" \"$@\"\n' '''\n" % shlex.quote(python)
    return os.fsencode(head) + moved_bytes(data[match.end() :], as_literal)


def launcher(data):
    """On Windows, pip's have a shebang before their archive. Any other that names the person's Python is left out."""
    head = lambda match: b'#!"' + os.fsencode(str(TARGET / BIN)) + b"\\" + match.group(1) + b'"'
    data = re.sub(rb'#!"?[A-Za-z]:\\[^\n\0]*\\(pythonw?\.exe)"?', head, data)
    return None if os.fsencode(str(SOURCE / BIN)) in data else data


def rewriter(folder, name):
    if folder == SOURCE / BIN:
        return launcher if name.endswith(".exe") else script
    if name == "direct_url.json":
        return lambda data: moved_bytes(data, as_url)
    if folder.name != "site-packages":
        return None
    if name.endswith((".pth", ".egg-link")):
        spell = lambda line: as_literal if line.startswith(b"import ") else str
        return lambda data: b"".join(moved_bytes(line, spell(line)) for line in data.splitlines(True))
    if name.startswith("_") and name.endswith(".py"):
        return lambda data: moved_bytes(data, as_literal)
    return None


def copy(folder, into):
    """What the new environment already has is its own: the interpreter, `activate` and pyvenv.cfg."""
    into.mkdir(exist_ok=True)
    for old in folder.iterdir():
        new = into / old.name
        if old.is_dir() and not old.is_symlink():
            copy(old, new)
        elif os.path.lexists(new):
            continue
        elif old.is_symlink():
            new.symlink_to(moved(os.path.normpath(folder / os.readlink(old))))
        else:
            copy_file(old, new)


def copy_file(old, new):
    rewrite = rewriter(old.parent, old.name)
    if not rewrite:
        shutil.copy2(old, new)
        return
    data = rewrite(old.read_bytes())
    if data is not None:
        new.write_bytes(data)
        shutil.copymode(old, new)
    if old.suffix == ".egg-link":
        copy_egg_info(Path(old.read_text().splitlines()[0]))


def copy_egg_info(folder):
    """The older kind of editable install keeps its entry points beside the sources, where git ignores them."""
    for old in folder.glob("*.egg-info"):
        new = Path(moved(str(old)))
        if new.parent.is_dir() and not new.exists():
            shutil.copytree(old, new)


def create():
    lines = (SOURCE / "pyvenv.cfg").read_text(encoding="utf-8-sig").splitlines()
    config = {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in lines)}
    names = ("python%d.%d" % sys.version_info[:2], "python3", "python", "python.exe")
    bases = [os.path.join(config.get("home", ""), name) for name in names]
    base = next(filter(os.path.isfile, bases), os.path.realpath(sys.executable))
    shares = ["--system-site-packages"] if config.get("include-system-site-packages", "").lower() == "true" else []
    subprocess.run([base, "-I", "-m", "venv", "--without-pip", *shares, str(TARGET)], check=True)
    (TARGET / ".gitignore").write_text("*\n")


def main():
    if PAIRS[1][0].resolve() == PAIRS[1][1].resolve():
        return
    print("Copying the packages of %s" % SOURCE, flush=True)
    if TARGET.is_symlink():
        TARGET.unlink()
    elif TARGET.resolve() == SOURCE.resolve():
        sys.exit("%s is reached through a link, so the worktree cannot have its own." % SOURCE)
    elif TARGET.exists():
        shutil.rmtree(TARGET)
    create()
    copy(SOURCE, TARGET)


main()
