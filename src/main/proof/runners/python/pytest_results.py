"""The pytest plugin. Under xdist the workers are not outermost, and their reports reach this one in the controller."""
import json
import os
import sys

MAX_RAW_MESSAGE = 16000

# Set by sitecustomize.py.
watch = None


def pytest_configure(config):
    if watch.become_outermost():
        config.pluginmanager.register(Results(config))


def failure_text(report):
    text = report.longreprtext
    crash = getattr(getattr(report.longrepr, "reprcrash", None), "message", None)
    marked = "\n".join(line[1:].strip() for line in text.splitlines() if line.startswith("E "))
    return "\n\n".join(part for part in (crash or marked, text) if part)[:MAX_RAW_MESSAGE]


class Results:
    def __init__(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.running = {}

    def tell(self, node_id, status, message=None, is_whole=False):
        path, _, name = node_id.partition("::")
        file = os.path.normpath(os.path.join(self.root, path))
        groups, bracket, parameters = name.partition("[")
        test = {"name": groups.replace("::", " > ") + bracket + parameters or file, "file": file, "status": status}
        if message:
            test["message"] = message
        if is_whole:
            test["isWhole"] = True
        watch.append(json.dumps({"test": test}))

    def pytest_collectreport(self, report):
        if report.failed:
            self.tell(report.nodeid, "failed", failure_text(report), is_whole="::" not in report.nodeid)
        elif report.skipped:
            self.tell(report.nodeid, "skipped")

    def pytest_runtest_logreport(self, report):
        """A test has a report for its set-up, its call, each subtest and its teardown. The first failure stands."""
        node_id = report.nodeid
        if report.outcome == "rerun":
            self.running.pop(node_id, None)
            return
        status, message = self.running.get(node_id, ("skipped", None))
        if status != "failed" and report.failed:
            status, message = "failed", failure_text(report)
        elif status != "failed" and report.when == "call":
            status = "passed" if report.passed and not hasattr(report, "wasxfail") else "skipped"
        self.running[node_id] = status, message
        # A worker that crashed has neither phase.
        if report.when not in ("setup", "call"):
            self.tell(node_id, *self.running.pop(node_id))

    def pytest_unconfigure(self):
        # Code from pytest's cache keeps the path that the project had when it was compiled.
        for module in list(sys.modules.values()):
            path = vars(module).get("__file__") if type(module) is type(sys) else None
            if isinstance(path, str):
                watch.note(path)
        watch.release()
