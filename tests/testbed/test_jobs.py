"""Jobs on real workers: input, limits, predictions, schedulers and the export."""
import contextlib
import csv
import io
import os
import re
import sqlite3
import unittest

from bed import APPLICATIONS, GRIDSPAN, PATIENCE, Case, is_running, wait_for

LIMITED = APPLICATIONS + r"""
[slow]
command = sh -c 'sleep 600 & echo $!; wait'
time-limit = 1s
[loud]
command = yes
output-limit = 1000
[false]
command = false
[env]
command = env
[bytes]
command = printf '\000\377'
"""

TALKER = """[talk]
command = sh -c 'echo so far; echo $$ >"$0.runs"; exec sleep 600'
arguments = /.*
"""

PLUGIN = """#include <gridspan/scheduler.h>
static void schedule(GsPlan *plan, GsContext *context) {
    int *calls = context->state, target = gs_params_integer(context->params, "target");
    for (int task = 0; task < gs_plan_task_count(plan); task++)
        if (gs_plan_task(plan, task)->deadline < INFINITY) gs_plan_reject(plan, task);
        else if (++*calls % 3) gs_plan_defer(plan, task);
        else gs_plan_assign(plan, task, target);
}
static const GsParam params[] = {{"target", GS_PARAM_NUMBER, "0", .help = "Which"}, {0}};
GS_DEFINE_SCHEDULER(fixed, .name = "fixed", .summary = "One target", .schedule = schedule,
                    .params = params, .state_size = sizeof(int));
"""


class Jobs(Case):
    def gridspan(self, *words):
        outcome = self.bed.run(*words, "--format", "csv", program=GRIDSPAN)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        return next(csv.DictReader(io.StringIO(outcome.stdout)))

    def simulate_export(self, data_file, query=""):
        for name in ("history.xml", data_file):
            self.bed.write(name, self.bed.admin.get(name + query).decode())
        return self.gridspan("run", "history.xml")

    def test_each_export_has_names_of_its_own(self):
        admin = self.bed.open()
        self.bed.add_worker("a")
        names = []
        for count in (1, 2):
            submission = admin.post("jobs", jobs=[{"application": "echo"}] * count)["submission"]
            admin.await_submission(submission)
            for query in (f"submission={submission}", ""):
                names.append(name := admin.get(f"history?{query}")["export_name"])
                for ending in ("xml", "csv"):
                    self.bed.write(f"{name}.{ending}", admin.get(f"history.{ending}?{query}&name={name}").decode())
                    self.assertIn(f'"{name}.{ending}"', admin.response.headers["Content-Disposition"])
        self.assertEqual([self.gridspan("run", f"{name}.xml")["completed"] for name in names], ["1", "1", "2", "3"])
        with self.refused(400, "an export's name must"):
            admin.get("history.xml?name=../x")

    def test_a_job_that_overruns_draws_no_others_to_its_resource(self):
        admin = self.bed.open()
        self.bed.add_worker("a")
        self.bed.add_worker("b")
        overrunner = admin.submit("gate", str(self.bed.gate("long")), estimate="1us")
        admin.await_job(overrunner, "running")
        follower = admin.await_job(admin.submit("echo"), "queued", "running", "completed")
        self.assertEqual(follower["resource"], "b")

    def test_arguments_are_checked_when_submitted(self):
        admin = self.bed.open()
        self.bed.add_worker("digits", applications=LIMITED)
        for application, argument, message in (("factor", "--help", r"'--help' is not allowed; factor takes \[0-9]\+"),
                                               ("factor", "1\n", "is not allowed"), ("env", "id", "env takes none")):
            with self.refused(400, message):
                admin.submit(application, argument)
        words = self.bed.add_worker("words", mips=1, applications="[factor]\ncommand = echo\narguments = (a+)+b|[a-z]")
        for arguments in ("1 x", "a" * 99 + "cb"):
            with self.refused(400, r"list.csv:3: arguments: .* takes \[0-9]\+ or \(a"):
                admin.upload("jobs/csv?name=list.csv", f"application,arguments\nfactor,1\nfactor,{arguments}\n")
        self.assertEqual([admin.await_job(admin.submit("factor", each))["resource"] for each in "x1"],
                         ["words", "digits"])

        self.bed.stop(words)
        job = admin.submit("factor", "x")
        self.assertEqual(admin.get("jobs")[0]["reason"], "every resource that can run it is offline: words")
        admin.post("resources/2/remove")
        self.assertIn("no worker can run it any more (arguments: 'x' is not", admin.get(f"jobs/{job}")["reason"])
        admin.configure(batch_interval="1h")
        wait_for(lambda: "batches are 3600 s apart" in (admin.get(f"jobs/{admin.submit('echo')}")["reason"] or ""))

    def test_a_worker_checks_arguments_itself(self):
        admin = self.bed.open()
        self.bed.add_worker("a")
        with contextlib.closing(sqlite3.connect(self.bed.folder / "bed.db", timeout=PATIENCE)) as database:
            database.executescript("UPDATE offers SET arguments = '.*'")
        self.assertIn("does not allow the argument '--help'",
                      admin.await_job(admin.submit("factor", "--help"))["reason"])

    def test_arguments_as_people_type_them(self):
        admin = self.bed.open()
        self.bed.stop(self.bed.add_worker("a"))
        for text, words in {r"C:\data\ \d+ \\host": ["C:\\data\\", r"\d+", r"\\host"],
                            "it's O'Neil's dogs' 'tis": ["it's", "O'Neil's", "dogs'", "'tis"],
                            r"""'it's "so"' "C:\my files\" ''""": ['it\'s "so"', "C:\\my files\\", ""],
                            """-a="b c" -d='e f'""": ["-a=b c", "-d=e f"]}.items():
            job = admin.post("jobs", application="echo", arguments=text)["first_job"]
            self.assertEqual(admin.get(f"jobs/{job}")["arguments"], words)
        with self.refused(400, "is not closed"):
            admin.post("jobs", application="echo", arguments='5" disk')

    def test_a_cancelled_job_keeps_its_output(self):
        admin = self.bed.open()
        self.bed.add_worker("a", applications=TALKER)
        gate = self.bed.gate("g")
        job = admin.submit("talk", gate)
        wait_for(gate.runs)
        admin.post(f"jobs/{job}/cancel")
        self.assertEqual(wait_for(lambda: admin.get(f"jobs/{job}/output")), b"so far\n")
        self.assertEqual([(each["state"], each["has_output"]) for each in admin.get("jobs")], [("cancelled", 1)])

    def test_the_list_marks_the_misses_that_statistics_counts(self):
        admin = self.bed.open()
        self.bed.add_worker("a", applications=LIMITED)
        jobs = [admin.submit(name, deadline=deadline) for name in ("echo", "false") for deadline in ("0s", "1h", "")]
        jobs.append(admin.submit("gate", self.bed.gate("g"), deadline="0s"))
        admin.post(f"jobs/{jobs[-1]}/cancel")
        self.assertEqual([admin.await_job(job)["missed"] for job in jobs], [1, 0, 0, 1, 1, 0, 0])
        self.assertEqual(admin.get("statistics")["deadline_misses"], 3)

    def test_charts_say_how_many_jobs_they_leave_out(self):
        admin = self.bed.open()
        self.bed.stop(self.bed.add_worker("a"))
        for count in (2003, 4):
            admin.upload("jobs/csv", "application\n" + "echo\n" * count)
        self.assertEqual([admin.get(f"history{query}")["left_out"] for query in ("", "?submission=1", "?submission=2")],
                         [7, 3, 0])

    def test_a_resource_is_edited_while_it_works(self):
        admin = self.bed.open("--scheduler", "mct")
        self.bed.add_worker("a", mips=500, memory="2GB")
        gates = [self.bed.gate(name) for name in "gh"]
        jobs = [admin.submit("gate", gate) for gate in gates]
        admin.await_job(jobs[1], "queued")
        admin.post("resources/1", name="a", pes=2, memory="")
        self.assertEqual([admin.get("resources")[0][key] for key in ("pes", "mips", "memory")], [2, 500, None])
        admin.await_job(jobs[1], "running")
        wide = admin.await_job(admin.submit("echo", pes=2), "queued")["id"]
        admin.post("resources/1", pes=1)
        self.assertIn("the largest resource that can run it has 1", admin.get(f"jobs/{wide}")["reason"])
        jobs.append(admin.await_job(admin.submit("echo"), "queued")["id"])
        for gate in gates:
            gate.open()
        self.assertEqual([admin.await_job(job)["state"] for job in jobs], ["completed"] * 3)
        with self.refused(400, "keeps its name"):
            admin.post("resources/1", name="b")
        self.assertRegex(admin.get("log")["text"], "(?s)resource a is online.*changed resource a.*on resource a")

    def test_a_time_limit_suits_the_batch_and_can_be_cut_short(self):
        admin = self.bed.open()
        for name in "abc":
            self.bed.add_worker(name, "--emulate")
        admin.configure(scheduler="ga", batch_time_limit="10min")
        self.assertEqual(admin.await_job(admin.submit("echo"))["state"], "completed")

        def start_search():
            job = admin.upload("jobs/etc?class=u_i_hihi&tasks=100", "")["first_job"]
            wait_for(lambda: admin.get(f"jobs/{job}")["reason"] == "the scheduler is working on a batch")
            return job

        job = start_search()
        admin.configure(scheduler="mct")
        self.assertEqual(admin.await_job(job, "queued", "running", "completed")["scheduler"], "mct")
        admin.configure(scheduler="tabu")
        start_search()
        self.assertEqual(self.bed.stop(self.bed.server), 0)

    def test_workers_run_only_what_is_listed_and_within_limits(self):
        admin = self.bed.open()
        self.bed.add_worker("a", applications=LIMITED, pes=8)
        words = ["$(touch x)", "a b; c", "*", "#é", "`id`"]
        echo = admin.submit("echo", *words)
        typed = admin.post("jobs", application="echo", arguments="one 'two three' #4 $HOME")["first_job"]
        jobs = {name: admin.submit(name) for name in ("slow", "loud", "false", "env", "bytes")}

        def output(job, state, reason=""):
            ended = admin.await_job(job)
            self.assertEqual(ended["state"], state)
            self.assertIn(reason, ended["reason"] or "")
            return admin.get(f"jobs/{job}/output")

        self.assertEqual(output(echo, "completed").decode().splitlines(), words)
        self.assertEqual(output(typed, "completed"), b"one\ntwo three\n#4\n$HOME\n")
        self.assertEqual(output(jobs["bytes"], "completed"), b"\0\xff")
        self.assertEqual(output(jobs["loud"], "failed", "output limit"), b"y\n" * 500)
        self.assertNotIn(b"TOKEN", output(jobs["env"], "completed"))
        output(jobs["false"], "failed", "status 1")
        for grandchild in output(jobs["slow"], "failed", "time limit").split():
            wait_for(lambda pid=int(grandchild): not is_running(pid))
        with self.refused(400, "unknown application 'sh'"):
            admin.submit("sh")
        with self.refused(400, "unknown application 'emulate'"):
            admin.submit("emulate", times={"a": 1})

    def test_jobs_start_in_order_and_can_be_cancelled(self):
        admin = self.bed.open("--scheduler", "mct")
        self.bed.add_worker("a", pes=2)
        gate = self.bed.gate("g")
        first, wide, behind = admin.submit("gate", gate), admin.submit("echo", pes=2), admin.submit("echo")
        dropped = admin.submit("echo")
        admin.await_job(first, "running")
        admin.await_job(dropped, "queued")
        (pid,) = wait_for(gate.runs)
        self.assertEqual([admin.get(f"jobs/{job}")["state"] for job in (wide, behind)], ["queued"] * 2)
        admin.post(f"jobs/{dropped}/cancel")
        admin.post(f"jobs/{first}/cancel")
        self.assertEqual([admin.await_job(job)["state"] for job in (wide, behind)], ["completed"] * 2)
        self.assertFalse(is_running(pid))
        with self.refused(409, "ended already"):
            admin.post(f"jobs/{wide}/cancel")
        self.assertEqual([job["id"] for job in admin.get(f"jobs?state=cancelled&before={dropped}")], [first])

    def test_job_lists_as_people_save_them(self):
        admin = self.bed.open()
        self.bed.stop(self.bed.add_worker("Big", pes=2))

        def read(text):
            receipt = admin.upload("jobs/csv?name=list.csv", text)
            return [(job["name"], job["arguments"], job["deadline"] and round(job["deadline"] - job["submitted"], 3))
                    for job in reversed(admin.get(f"jobs?submission={receipt['submission']}"))]

        for text in ('application,arguments,deadline,name\necho,"a,b c",1.5,x\nfactor,12,,\n',
                     '\ufeffMy jobs\r\n\r\nNAME;Application;Deadline;Arguments\r\n;;;\r\nx;echo;1,5;a,b c\r\n;factor;;12',
                     'application\tname\targuments\tdeadline\tTIME:BIG\recho\tx\t"a,b\nc"\t1500ms\t1\rfactor\t\t12\r'):
            self.assertEqual(read(text), [("x", ["a,b", "c"], 1.5), (None, ["12"], None)])
        for text, message in {
            "application\necho\n\nfacter\n": "list.csv:4: unknown application 'facter'.*factor",
            "application,dedline\n": "list.csv:1: unknown column 'dedline'.*deadline",
            "application,arguments\necho,a,b\n": "list.csv:2: the row has 3 cells, but 2 columns have names",
            'application,deadline\necho,"1,500"\n': "list.csv:2: .*decimals or a thousands",
            "application;deadline\necho;3.600\n": "list.csv:2: .*decimals or a thousands",
            "application,deadline\necho,2030-01-01 12:00\n": "list.csv:2: deadline: .*with its zone",
            "application,deadline\necho,2001-01-01T00:00:00Z\n": "has passed",
            "application,pes\necho,3\n": "list.csv:2: pes: the largest resource that can run it has 2",
            "application,time:bog\necho,1\n": "unknown resource 'bog'",
            "application,time:big,time:Big\necho,1,2\n": "'Big' has two",
            'application\n"echo\n': "list.csv:2: .*never closed",
            "echo,1\n": "list.csv:1: no line names the columns",
            "application\n" + "echo\n" * 10001: "list.csv:10002: a file may hold 10000 jobs",
            "application;name\r\necho;x\r\necho;Müller\r\n".encode("cp1252"): 'list.csv:3: .*"CSV UTF-8"',
            "application\necho\n".encode("utf-16"): "list.csv:1: .*save the file as UTF-8",
        }.items():
            with self.refused(400, message):
                admin.upload("jobs/csv?name=list.csv", text)
        self.assertEqual(admin.get("statistics")["states"], {"waiting": 6})
        self.assertEqual(admin.upload("jobs/csv", "application,Remarks\necho,x")["unused_columns"], ["Remarks"])

    def test_times_are_learned_and_history_runs_in_the_simulator(self):
        admin = self.bed.open()
        slow = self.bed.add_worker("slow", mips=500)
        runs = [admin.await_job(admin.submit("factor", 91, **fields))
                for fields in ({"estimate": 3, "deadline": "0s"}, {"deadline": "1h"}, {})]
        times = [job["finished"] - job["started"] for job in runs]
        self.assertEqual((runs[0]["basis"], runs[0]["predicted"]), ("its estimate", 6))
        self.assertAlmostEqual(runs[2]["predicted"], (times[0] + times[1]) / 2, 5)
        self.bed.stop(slow)
        self.bed.add_worker("fast", mips=2000)
        other = admin.await_job(admin.submit("factor", 15))
        self.assertEqual(other["basis"], "runs of this application")
        self.assertAlmostEqual(other["predicted"], sum(times) / 3 / 4, 5)
        statistics = admin.get("statistics")
        self.assertEqual((statistics["states"]["completed"], statistics["deadline_misses"]), (4, 1))
        self.assertAlmostEqual(4 * statistics["mean_run"], sum(times) + other["finished"] - other["started"], 5)
        row = self.simulate_export("history.csv")
        self.assertEqual((row["completed"], row["scheduler"], row["deadline_misses"]), ("4", "min-min", "1"))

    def test_a_matrix_is_placed_as_the_simulator_places_it(self):
        admin = self.bed.open()
        for name in "abc":
            self.bed.add_worker(name, "--emulate")
        matrix = self.bed.run("generate", "etc", "--shape", "150x3", "--class", "u_i_hihi", program=GRIDSPAN).stdout
        admin.configure(scheduler="sufferage")
        expected = self.gridspan("compare", self.bed.write("m.etc", matrix), "--scheduler", "sufferage", "--out", "out")
        submission = admin.upload("jobs/etc?scale=5e-9", matrix)["submission"]
        jobs = admin.await_submission(submission)["jobs"]
        schedule = (self.bed.folder / "out/run-1/schedule.txt").read_text().split()
        self.assertEqual([job["resource"] for job in jobs], ["abc"[int(machine)] for machine in schedule])
        for job in jobs:
            self.assertGreater(job["finished"] - job["started"], job["predicted"] - 1e-5)
        row = self.simulate_export("history.etc", f"?submission={submission}")
        self.assertAlmostEqual(float(row["makespan"]) / float(expected["makespan"]) / 5e-9, 1)
        with self.refused(400, "is 2x4, and may be 10000x3"):
            admin.upload("jobs/etc", "1.5 2.5 3.5 9.5\n" * 2)
        with self.refused(400, "the file is empty"):
            admin.upload("jobs/etc?name=m.etc", "")
        with self.refused(400, "m.etc:2: "):
            admin.upload("jobs/etc?name=m.etc", "1.5 2.5\n1.5 -1\n")

    def test_a_job_that_fills_a_gap_starts_as_planned(self):
        admin = self.bed.open("--scheduler", "heft")
        self.bed.add_worker("a", "--emulate", pes=2)
        jobs = [{"application": "emulate", "times": {"a": time}, "pes": pes}
                for time, pes in ((1200, 1), (1100, 2), (1000, 1))]
        admin.post("jobs", jobs=jobs)
        self.assertLess(admin.await_job(3, "running")["predicted_finish"], admin.get("jobs/2")["predicted_finish"])

    def test_a_later_batch_sees_the_load_of_earlier_ones(self):
        admin = self.bed.open()
        self.bed.add_worker("a", "--emulate", pes=2)
        self.bed.add_worker("b", "--emulate")
        jobs = [admin.await_job(admin.submit("emulate", times={"a": time, "b": 3500}), "queued", "running")
                for time in (2000, 1000, 1500, 3000)]
        self.assertEqual([job["resource"] for job in jobs], list("aaab"))
        self.assertAlmostEqual(jobs[2]["predicted_finish"] - jobs[1]["submitted"], 2500, delta=100)

    def test_a_plugin_defers_rejects_and_fails_as_in_the_simulator(self):
        self.bed.write("fixed.c", PLUGIN)
        admin = self.bed.open("--scheduler", "./fixed.c:target=1")
        for name in "ab":
            self.bed.add_worker(name)
        job = admin.await_job(admin.submit("echo"))
        self.assertEqual((job["state"], job["resource"], job["scheduler"]), ("completed", "b", "fixed:target=1"))
        self.assertEqual(admin.await_job(admin.submit("echo", deadline=10))["state"], "rejected")
        admin.configure(scheduler="fixed:target=7")
        waiting = admin.submit("echo")
        self.assertIn("to target 7", wait_for(lambda: admin.get("statistics")["scheduler_failure"]))
        self.assertIn("to target 7", admin.get(f"jobs/{waiting}")["reason"])
        admin.configure(scheduler="fixed")
        self.assertEqual(admin.await_job(waiting)["resource"], "a")
        self.bed.stop(self.bed.server)
        self.assert_fails(self.bed.run("serve", "--db", "bed.db", "--listen", "127.0.0.1:0"), 2, "needs its --plugin")

    def test_the_log_is_set_up_rotated_and_cannot_be_forged(self):
        admin = self.bed.open()
        admin.configure(log_level="requests", log_name="mine", log_size="1kB", log_files=2)
        for _ in range(100):
            with self.refused(404):
                admin.get("/x%0Aforged")
        self.assertEqual(sorted(name for name in os.listdir(self.bed.folder) if "mine" in name),
                         ["mine.testbed.log", "mine.testbed.log.1", "mine.testbed.log.2"])
        self.assertTrue(all(re.match(r"\d{4}-", line) for line in admin.get("log")["text"].splitlines()))
        with self.refused(400, "log-name must"):
            admin.configure(log_name="../elsewhere")

    def test_a_list_of_applications_as_people_type_it(self):
        admin = self.bed.open()
        self.bed.add_worker("a", applications="[say]  # a comment\r\nHelp = It's kind ; so is this\r\n"
                            "command = printf '%s # %s ; ' a#b ; and this\r\n"
                            'arguments =\u00a0"[#0-9]+"  # digits\r\ntime-limit = \'1min\'')
        self.assertEqual(admin.get("applications")[0]["help"], "It's kind")
        self.assertEqual(admin.get(f"jobs/{admin.await_job(admin.submit('say', '#7'))['id']}/output"), b"a#b # #7 ; ")

    def test_mistakes_in_a_list_of_applications(self):
        self.bed.serve()
        for text, message in {"[a]\r\ncomand = true": "a.ini:2: unknown key 'comand'",
                              "\ufeff\n[a]\nhelp = x": "a.ini:2: [a] needs a line command",
                              "[a]\ncommand = no-such-program": "a.ini:2: there is no program",
                              "[a]\ncommand = true\narguments = x)|(.*": "a.ini:3: give a regular expression",
                              "": "nothing to offer"}.items():
            self.bed.write("a.ini", text)
            outcome = self.bed.run("worker", "--server", self.bed.url, "--applications", "a.ini",
                                   GRIDSPAN_TOKEN="0" * 64)
            self.assert_fails(outcome, 2, message)


unittest.main()
