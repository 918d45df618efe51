# Runs first in every Python process of a check, through PYTHONPATH. Python 2 has to be able to parse it.
#
# pytest is told of its plugin from here. With `-p` or PYTEST_PLUGINS, a command that replaces PYTHONPATH, or runs
# `python -I`, would fail for want of the module.
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
FOLDER = os.path.dirname(HERE)
FINDINGS = os.path.join(FOLDER, "findings.jsonl")
WATCH_VARIABLE = "RALPH_TEST_WATCH"


class Watch:
    def __init__(self):
        from _json import encode_basestring_ascii

        # Taken now, because tests replace them.
        self.open, self.write, self.close = os.open, os.write, os.close
        self.quote = encode_basestring_ascii
        self.cwd = os.getcwd()
        self.library = os.path.dirname(os.__file__) + os.sep
        self.programs = os.path.dirname(sys.executable) + os.sep if sys.prefix != sys.base_prefix else self.library
        self.seen = set()
        self.is_free = os.environ.get(WATCH_VARIABLE, FOLDER) == FOLDER
        self.awaits_pytest = self.is_free

    def append(self, line):
        try:
            file = self.open(FINDINGS, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            try:
                self.write(file, ("\n" + line).encode())
            finally:
                self.close(file)
        except Exception:
            pass

    def tell(self, key, value):
        self.append('{"%s":%s}' % (key, self.quote(value)))

    def become_outermost(self):
        was_free, self.is_free = self.is_free, False
        if was_free:
            os.environ[WATCH_VARIABLE] = "taken"
        return was_free

    def release(self):
        self.is_free = True
        os.environ[WATCH_VARIABLE] = FOLDER

    def note(self, path):
        if path in self.seen:
            return
        self.seen.add(path)
        _, installed, module = path.rpartition("-packages" + os.sep)
        if installed:
            self.note_installed(module.split(os.sep)[0])
        elif path == os.path.join(self.library, "unittest", "__main__.py"):
            self.become_outermost()
        elif not path.startswith(("<", self.library, self.programs, HERE)):
            self.tell("ran", os.path.abspath(path))

    def note_installed(self, name):
        """An installed copy of the project may be running in place of its sources."""
        if name in self.seen:
            return
        self.seen.add(name)
        own = name if name.endswith(".py") else os.path.join(name, "__init__.py")
        if any(os.path.exists(os.path.join(self.cwd, place, own)) for place in ("", "src")):
            self.tell("blind", "python")

    def offer_plugin(self):
        config = sys.modules.get("_pytest.config")
        if not hasattr(config, "default_plugins"):
            return
        self.awaits_pytest = False
        from importlib.util import module_from_spec, spec_from_file_location

        # A name of its own, because a check may itself watch another.
        name = "_ralph_results_%x" % id(self)
        spec = spec_from_file_location(name, os.path.join(HERE, "pytest_results.py"))
        plugin = module_from_spec(spec)
        spec.loader.exec_module(plugin)
        plugin.watch = self
        sys.modules[name] = plugin
        config.default_plugins += (name,)

    def on_exec(self, code):
        try:
            self.note(code.co_filename)
            if self.awaits_pytest:
                self.offer_plugin()
        except Exception:
            pass


def start():
    on_exec = Watch().on_exec

    def audit(event, args):
        if event == "exec":
            on_exec(args[0])

    sys.addaudithook(audit)


def run_hidden_sitecustomize():
    ours = sys.modules.pop("sitecustomize")
    # Python 2 empties a module that nothing refers to.
    sys.__dict__.setdefault("_ralph_hooks", []).append(ours)
    try:
        import sitecustomize  # noqa: F401
    except ImportError:
        pass
    finally:
        sys.modules.setdefault("sitecustomize", ours)


sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
try:
    start()
except Exception:
    pass
run_hidden_sitecustomize()
