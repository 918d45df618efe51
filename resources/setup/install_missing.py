"""Usage: VENV/bin/python install_missing.py [REQUIREMENTS_FILE | .[EXTRAS]]...

Installs what a copied environment lacks. Plain `pip install` would need the network even when nothing is missing,
because it builds every editable project and fetches every URL again.
"""

import codecs
import importlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from urllib.parse import unquote

HERE = Path.cwd()
THEIRS = Path(os.environ["RALPH_ORIGINAL"], os.path.relpath(HERE, os.path.realpath(os.environ["RALPH_COPY"])))
SITE = Path(sysconfig.get_path("purelib"))


def normal(name):
    return re.sub(r"[-_.]+", "_", name).lower()


def read(path):
    data = path.read_bytes() if path.is_file() else b""
    # PowerShell saves the output of `pip freeze` as UTF-16.
    encoding = "utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"
    return data.decode(encoding, "replace").replace("\r\n", "\n")


def file_lines(folder, name, seen):
    if name in seen or not (folder / name).is_file():
        return
    seen.add(name)
    for line in read(folder / name).replace("\\\n", " ").splitlines():
        line = re.sub(r"(^|\s)#.*", "", line).strip()
        other = re.match(r"-(r|c|-requirement|-constraint)[ =]*(?!\S*://)(\S+)$", line)
        path = other and os.path.normpath(os.path.join(os.path.dirname(name), other.group(2)))
        if not other:
            yield line
        elif other.group(1) in ("r", "-requirement"):
            yield from file_lines(folder, path, seen)
        else:
            yield "-c " + (HERE / path).as_uri()


def project_lines(folder, extras):
    try:
        toml = importlib.import_module("tomllib" if sys.version_info >= (3, 11) else "pip._vendor.tomli")
        project = toml.loads(read(folder / "pyproject.toml")).get("project", {})
    except (ImportError, ValueError):
        return []
    optional = {normal(name): lines for name, lines in project.get("optional-dependencies", {}).items()}
    lines = project.get("dependencies", []) + [line for name in extras for line in optional.get(normal(name), [])]
    # An extra may name the project itself, which must not come from an index.
    return [line for line in lines if normal(re.match(r"[\w.-]*", line).group()) != normal(project.get("name", ""))]


def lines_of(folder, wanted):
    if wanted.startswith("."):
        return project_lines(folder, re.findall(r"[\w-]+", wanted))
    return list(filter(None, file_lines(folder, wanted, set())))


def is_built(line):
    """Whether the line is a folder or a URL that the environment already has."""
    named = re.search(r"[#&]egg=([\w.-]+)", line) or re.match(r"([\w.-]+)(?:\[.*\])?\s*@", line)
    if named:
        return any(normal(re.split(r"-\d|\.egg-link", name)[0]) == normal(named.group(1)) for name in os.listdir(SITE))
    place = re.sub(r"^(-e|--editable)[ =]*|\[.*\]$", "", line).strip("\"'")
    if "://" in place:
        place = re.sub(r"^\w+\+|@[^/]*$|#.*", "", place)
    elif re.search(r"^\.|/|^-e", line) and os.path.exists(place):
        place = Path(os.path.realpath(place).replace(str(THEIRS.resolve()), str(HERE), os.path.isabs(place))).as_posix()
    else:
        return False
    records = [*SITE.glob("*.dist-info/direct_url.json"), *SITE.glob("*.egg-link")]
    return any(re.search(re.escape(place) + r'(/src)?["\n]', unquote(read(record))) for record in records)


def install(lines):
    if importlib.util.find_spec("pip"):
        command = [sys.executable, "-m", "pip", "install", "--disable-pip-version-check"]
    elif shutil.which("uv"):
        command = ["uv", "pip", "install", "--python", sys.executable]
    else:
        print("%s has no pip, and uv is not installed." % sys.prefix)
        return False
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "requirements.txt")
        listing.write_text("\n".join(lines), encoding="utf-8-sig")
        return subprocess.run([*command, "-r", str(listing)]).returncode == 0


def main():
    for wanted in sys.argv[1:]:
        ours, theirs = lines_of(HERE, wanted), lines_of(THEIRS, wanted)
        lines = [line for line in ours if not (line in theirs and is_built(line))]
        if not lines or install(lines):
            continue
        name = "the dependencies in pyproject.toml" if wanted.startswith(".") else wanted
        if ours != theirs:
            sys.exit("Could not install %s." % name)
        print("Could not install all of %s. Going on with the packages that your own folder has." % name)


main()
