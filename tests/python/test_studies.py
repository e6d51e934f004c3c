import json
import signal
import threading
import time
from pathlib import Path

import numpy as np
from support import EXAMPLES, Case, cluster

import gridspan
from gridspan.learning import JobEnv


class Studies(Case):
    def test_run_gives_what_the_command_gives(self):
        Path("cluster.xml").write_text(str(cluster(["space-shared", "easy"])))
        rows = json.loads(self.command("run", "cluster.xml", "--runs", 3, "--format", "json", "--out", "saved"))
        ranking = json.loads(Path("saved/summary.json").read_text())
        for scenario in (Path("cluster.xml"), Path("cluster.xml").read_text(), cluster(["space-shared", "easy"])):
            result = gridspan.run(scenario, runs=3)
            self.assertEqual(list(result), list(rows[0]))
            self.assertEqual(list(result["mean_wait"]), [row["mean_wait"] for row in rows])
            self.assertEqual(result.ranking, ranking)
        loaded = gridspan.load("saved")
        self.assertEqual(loaded.verdict, result.verdict)
        self.assertIn(" events", result.summary(columns=["events", "completed"]))
        self.assertNotIn(" events", result.summary())
        self.assertEqual(loaded.summary("markdown"), Path("saved/summary.md").read_text())

    def test_contenders_have_names_and_sweeps(self):
        times = gridspan.draw_matrix("u_i_hihi", (30, 4))
        swept = gridspan.compare(times, {"KPB": "kpb:percent=${k}", "Search": "sa"}, set={"k": [25, 100]},
                                 evaluations=500, baseline="Search", out="swept")
        plain = gridspan.compare(times, ["met", "mct", "sa:evaluations=500"])
        self.assertEqual(list(swept["scheduler"]), ["KPB:k=25", "KPB:k=100", "Search"])
        np.testing.assert_array_equal(swept["k"], [25, 100, np.nan])
        np.testing.assert_array_equal(swept["makespan"], plain["makespan"])
        self.assertRaisesRegex(gridspan.InputError, "unknown baseline", gridspan.load, "swept", baseline="mct")
        result = gridspan.run(cluster(count=5), brokers={"Now": "central", "Later": "central:interval=1h"})
        self.assertEqual(list(result["broker"]), ["Now", "Later"])

    def test_a_string_is_not_decoded_again(self):
        text = '<?xml version="1.0" encoding="ISO-8859-1"?>' + str(cluster(count=2)).replace("cluster", "Liège")
        self.assertIn("Liège", str(gridspan.run(text, runs=1)))

    def test_swept_quantities_are_numbers(self):
        text = str(cluster(count=5)).replace("exponential(1min)", "${gap}")
        text = text.replace("<resource", '<param name="gap" value="1s"/><resource')
        result = gridspan.run(text, set={"gap": ["30s", "2min", 7]})
        self.assertEqual(list(result["gap"]), [30, 120, 7])
        self.assertEqual(result["policy"][0], "space-shared")

    def test_jobs_are_those_of_the_run_whether_saved_or_not(self):
        for out in (None, "saved"):
            result = gridspan.run(cluster(), runs=2, out=out)
            self.assertAlmostEqual(result.jobs(2)["waiting_time"].mean(), result["mean_wait"][1])
            self.assertIn("<iframe", result._repr_html_())
        self.assertEqual(result.report(), Path("saved/report.html").read_text())
        self.assertRaisesRegex(gridspan.InputError, "no run 0", result.jobs, 0)
        Path("saved/run-1/jobs.csv").write_text("job_id\n")
        self.assertRaisesRegex(gridspan.InputError, "damaged", gridspan.load("saved").jobs)

    def test_frames(self):
        result = gridspan.run(cluster(count=20), runs=2)
        try:
            frame = result.frame()
        except ImportError:
            self.skipTest("pandas is missing")
        self.assertEqual(frame["makespan"].max(), result["makespan"].max())

    def test_arrays_are_matrices(self):
        times = gridspan.read_matrix(EXAMPLES / "u_i_hihi.etc")
        by_file = gridspan.compare(EXAMPLES / "u_i_hihi.etc", ["mct", "min-min"])
        by_array = gridspan.compare(np.asfortranarray(times), schedulers=["mct", "min-min"])
        self.assertEqual(list(by_array["makespan"]), list(by_file["makespan"]))
        machines = by_array.schedule(2)
        loads = np.bincount(machines, times[np.arange(len(times)), machines])
        self.assertAlmostEqual(loads.max(), by_array["makespan"][1], places=4)
        named = gridspan.compare({"a": [[2, np.inf], [1, 5]], "b": [[3]]}, "min-min")
        self.assertEqual(list(zip(named["instance"], named["makespan"], strict=True)), [("a", 3), ("b", 3)])
        self.assertEqual(gridspan.compare([4, 3, 2, 2], "max-min", machines=2)["makespan"][0], 6)
        self.assertEqual(gridspan.compare([2, 8], "max-min", machines=[1, 4])["makespan"][0], 2)
        self.assertEqual(gridspan.compare([2, 8], "max-min", machines=[5])["makespan"][0], 2)
        drawn = self.command("generate", "etc", "--class", "u_c_lolo", "--shape", "4x2", "--seed", 7)
        self.assertEqual(gridspan.draw_matrix("u_c_lolo", (4, 2), seed=7).ravel().tolist(),
                         list(map(float, drawn.split()[2:])))

    def test_mistakes_are_named(self):
        for message, call in {
            r"matrix\[0, 1\] is negative": lambda: gridspan.compare([[1, np.nan]]),
            "masked": lambda: gridspan.compare(np.ma.masked_equal([[1, 0]], 0)),
            "machines=": lambda: gridspan.compare([1, 2]),
            "min-min": lambda: gridspan.compare([[1]], "min-mim"),
            "--runs": lambda: gridspan.run(cluster(), runz=2),
            "scenario:1": lambda: gridspan.run("<scenario><nothing/></scenario>"),
            "missing": lambda: gridspan.load("missing"),
        }.items():
            self.assertRaisesRegex(gridspan.InputError, message, call)
        self.assertRaises(TypeError, gridspan.run, cluster(), help=True)

    def test_ctrl_c_ends_a_run_and_other_threads_run_meanwhile(self):
        threads = threading.active_count()
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))

        @gridspan.policy
        def stuck(resource):
            while True:
                time.sleep(0.01)

        agent = JobEnv(cluster()).contender(lambda *_: stuck(None))
        for scenario in (cluster("easy", count=10**9), cluster(stuck), cluster(agent)):
            threading.Timer(0.05, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
            self.assertRaises(KeyboardInterrupt, gridspan.run, scenario)
            while threading.active_count() > threads:
                time.sleep(0.01)
