"""Real servers and workers on loopback, for the tests and the benchmark."""
import http.client
import json
import os
import pathlib
import select
import signal
import socket
import ssl
import subprocess
import tempfile
import time
import unittest
import urllib.parse

GRIDSPAN = os.path.abspath(os.environ.get("GRIDSPAN", "gridspan"))
PROGRAM = GRIDSPAN + "-testbed"
PASSWORD = "a long enough password"
PATIENCE = 90  # seconds; only a failure waits that long
ENDED = ("completed", "failed", "rejected", "cancelled")

# `gate NAME` notes its process in NAME.runs, and ends once NAME.open is there.
APPLICATIONS = r"""
[echo]
command = printf '%s\n'
arguments = .*

[factor]
command = factor
arguments = [0-9]+

[gate]
command = sh -c 'echo $$ >>"$0.runs"; until [ -e "$0.open" ]; do sleep 0.02; done; echo through'
arguments = /.*
"""


def wait_for(condition):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.01)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_running(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Refusal(Exception):
    def __init__(self, status, message):
        super().__init__(f"{status}: {message}")
        self.status = status


class Client:
    """One connection, with the session that it has logged in to."""

    def __init__(self, url, trust=None, headers=None):
        self.url, self.trust, self.headers = url, trust, dict(headers or {})
        place = urllib.parse.urlsplit(url).netloc
        self.connection = (
            http.client.HTTPSConnection(place, timeout=PATIENCE, context=ssl.create_default_context(cafile=trust))
            if trust else http.client.HTTPConnection(place, timeout=PATIENCE))

    def copy(self, **changes):
        """A header whose value is None is left out; '_' in its name stands for '-'."""
        headers = self.headers | {name.replace("_", "-"): value for name, value in changes.items()}
        return Client(self.url, self.trust, {name: value for name, value in headers.items() if value})

    def request(self, method, path, body=None):
        path = path if path.startswith("/") else "/api/" + path
        try:
            self.connection.request(method, path, body, {"Content-Type": "application/json"} | self.headers)
            self.response = self.connection.getresponse()
            content = self.response.read()
        except (OSError, http.client.HTTPException):
            self.connection.close()
            raise
        if self.response.status != 200:
            raise Refusal(self.response.status, json.loads(content)["error"])
        return json.loads(content) if "json" in self.response.headers["Content-Type"] else content

    def get(self, path):
        return self.request("GET", path)

    def post(self, path, **fields):
        return self.request("POST", path, json.dumps(fields).encode())

    def upload(self, path, content):
        return self.request("POST", path, content.encode() if isinstance(content, str) else content)

    def enter(self, path, **fields):
        self.session = self.post(path, **fields)
        self.headers |= {"Cookie": self.response.headers["Set-Cookie"].split(";")[0],
                         "X-CSRF-Token": self.session["csrf"]}
        return self

    def follow(self, link):
        return self.enter("invitation", code=link.rpartition("/")[2])

    def configure(self, **settings):
        return self.post("settings", **{name.replace("_", "-"): value for name, value in settings.items()})

    def submit(self, application, *arguments, **fields):
        return self.post("jobs", application=application, arguments=list(map(str, arguments)), **fields)["first_job"]

    def await_job(self, job, *states):
        return wait_for(lambda: (found := self.get(f"jobs/{job}"))["state"] in (states or ENDED) and found)

    def await_submission(self, submission):
        path = f"history?submission={submission}"
        return wait_for(lambda: (history := self.get(path))["summary"]["unfinished"] == 0 and history)

    def search(self, **fields):
        self.post("searches", **fields)
        return wait_for(lambda: (latest := self.get("searches")[0])["ended"] and latest)

    def await_neighbours(self):
        """A worker that has launched an ant knows its neighbours."""
        for resource in self.get("resources"):
            if resource["online"]:
                self.search(home=resource["name"], ttl=0)

    def is_online(self, name):
        return any(each["name"] == name and each["online"] for each in self.get("resources"))

    def __del__(self):
        self.connection.close()


class Bed:
    """A folder, and the processes that were started in it."""

    def __init__(self):
        self.scratch = tempfile.TemporaryDirectory(prefix="testbed-")
        self.folder = pathlib.Path(self.scratch.name)
        self.processes = []
        self.environment = os.environ | {"TMPDIR": str(self.folder)}
        self.url = self.trust = None

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())
        return str(self.folder / name)

    def run(self, *words, program=PROGRAM, **environment):
        return subprocess.run([program, *words], cwd=self.folder, env=self.environment | environment, text=True,
                              capture_output=True, timeout=PATIENCE, check=False)

    def start(self, *words, inside=(), **environment):
        """`inside` is a command that runs the program, such as `ip netns exec NAME`."""
        errors = self.folder / f"errors-{len(self.processes)}"
        with errors.open("w") as stream:
            process = subprocess.Popen([*inside, PROGRAM, *words], cwd=self.folder,
                                       env=self.environment | environment, bufsize=0,
                                       stdout=subprocess.PIPE, stderr=stream)
        process.errors = errors.read_text
        self.processes.append(process)
        return process

    def host(self, *words, inside=()):
        """Starts a server or a demo, and reads what it prints."""
        self.server, self.link = self.start(*words, inside=inside), None
        while select.select([self.server.stdout], [], [], PATIENCE)[0]:
            label, _, value = self.server.stdout.readline().decode().strip().partition(": ")
            if label == "Address":
                self.url = value
                return
            if label != "One-time login":
                break
            self.link = value
        raise RuntimeError(self.server.errors())

    def serve(self, *options):
        """A later server takes the first one's port, so that workers find it again."""
        address = urllib.parse.urlsplit(self.url).netloc if self.url else "127.0.0.1:0"
        self.host("serve", "--db", "bed.db", "--listen", address, *options)

    def open(self, *options):
        """Starts a new server, and gives its administrator."""
        self.serve(*options)
        self.admin = self.stranger().follow(self.link)
        self.admin.configure(batch_interval="5ms", worker_timeout="10min")
        return self.admin

    def certify(self, certificate, key, address="127.0.0.1"):
        """Makes a certificate for the address, which later clients trust."""
        self.run(*"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=bed".split(),
                 "-addext", f"subjectAltName=IP:{address}", "-out", certificate, "-keyout", key, program="openssl")
        self.trust = str(self.folder / certificate)

    def stranger(self):
        return Client(self.url, self.trust)

    def account(self, name, role="user"):
        return self.stranger().follow(self.admin.post("accounts", name=name, role=role)["link"])

    def work(self, resource, *options, applications=APPLICATIONS):
        """Starts a registered resource's worker, and waits until it has joined."""
        path = self.write(f"applications-{len(self.processes)}.ini", applications)
        worker = self.start("worker", "--server", self.url, "--applications", path, *options,
                            GRIDSPAN_TOKEN=resource["token"])
        worker.resource = resource
        wait_for(lambda: "Working as" in worker.errors() or worker.poll() is not None)
        return worker

    def add_worker(self, name, *options, applications=APPLICATIONS, **fields):
        return self.work(self.admin.post("resources", name=name, **fields), *options, applications=applications)

    def gate(self, name):
        return Gate(self.folder / name)

    def stop(self, process, how=signal.SIGTERM):
        """With None, waits for it to end by itself. Gives its status."""
        if how:
            process.send_signal(how)
        try:
            return process.wait(PATIENCE)
        finally:
            process.kill()
            process.stdout.close()
            self.processes[self.processes.index(process)] = None

    def close(self):
        """Each must end well, which under the sanitizers also means without a leak."""
        left = [process for process in reversed(self.processes) if process]
        for process in left:
            process.send_signal(signal.SIGCONT)
        failures = [f"{process.args[1]}: {process.returncode}: {process.errors()}"
                    for process in left if self.stop(process) != 0]
        self.scratch.cleanup()
        assert not failures, "\n".join(failures)


class Gate:
    """Holds a job for as long as a test needs it running."""

    def __init__(self, path):
        self.path = path

    def __str__(self):
        return str(self.path)

    def runs(self):
        path = self.path.with_suffix(".runs")
        return path.read_text().split() if path.exists() else []

    def open(self):
        self.path.with_suffix(".open").touch()


class Case(unittest.TestCase):
    def setUp(self):
        self.bed = Bed()
        self.addCleanup(self.bed.close)

    def refused(self, status, fragment=""):
        return self.assertRaisesRegex(Refusal, f"(?s)^{status}: .*{fragment}")

    def assert_fails(self, outcome, status, fragment):
        self.assertIn(fragment, outcome.stderr)
        self.assertEqual(outcome.returncode, status, outcome.stderr)
