"""Follows doc/how-to/testbed.md with the commands and files that it shows. Loopback stands in for the lab's hosts."""
import pathlib
import re
import shlex
import shutil
import sys
import unittest

from bed import GRIDSPAN, Case, free_port, wait_for

sys.path.append(str(pathlib.Path(__file__).parents[1] / "manual"))
from manual import SOURCE, snippets

SHOWN = [snippet.text for snippet in snippets(SOURCE / "doc/how-to/testbed.md")]


def shown(pattern):
    (text,) = {text for text in SHOWN if re.match(pattern, text)}
    return text


def words(pattern, address=None):
    """Without the program's name."""
    text = re.sub(r"[\w.]+:8642", str(address), shown(pattern).replace("\\\n", " "))
    return shlex.split(re.sub(r"^\S*gridspan-testbed", "", text))


def free_address():
    return f"127.0.0.1:{free_port()}"


class Manual(Case):
    def setUp(self):
        super().setUp()
        self.assertEqual(self.bed.run("new", "scheduler", "mine", program=GRIDSPAN).returncode, 0)

    def run_the_job_list(self, client):
        job = client.await_job(client.upload("jobs/csv", shown("application,"))["first_job"])
        self.assertEqual(client.get(f"jobs/{job['id']}/output"), b"600851475143: 71 839 1471 6857\n")
        return job

    def test_no_command_is_left_out(self):
        commands = [found for text in SHOWN for found in re.findall(r"gridspan-testbed (\w+)", text)]
        self.assertEqual(commands, ["demo", "serve", "worker"])

    def test_the_demo(self):
        self.bed.host(*words(r"\S*gridspan-testbed demo"), *words("--workers"), *words("--scheduler"))
        admin = self.bed.stranger().follow(self.bed.link)
        self.assertEqual([resource["online"] for resource in admin.get("resources")], [1] * 16)
        self.assertEqual(self.run_the_job_list(admin)["scheduler"], "mine")

    @unittest.skipUnless(shutil.which("openssl"), "it needs openssl")
    def test_setting_up_a_lab(self):
        self.bed.certify("cert.pem", "key.pem")
        address = free_address()
        serve = words("gridspan-testbed serve", address)
        self.bed.host(*serve)
        self.bed.stop(self.bed.server)
        self.bed.host(*serve, words("--invite")[0], "admin")
        self.bed.admin = admin = self.bed.stranger().follow(self.bed.link)
        admin.configure(scheduler="mine", batch_interval="5ms")
        self.bed.write("token.txt", admin.post("resources", name="a")["token"] + "\n")
        self.bed.write("applications.ini", shown(r"\[factor]"))
        self.bed.start(*words("gridspan-testbed worker", address), words("--trust")[0], "cert.pem")
        wait_for(lambda: admin.is_online("a"))
        self.assertEqual(self.run_the_job_list(self.bed.account("u"))["scheduler"], "mine")


unittest.main()
