"""An export runs on the grid that its jobs met."""
import csv
import unittest

from bed import GRIDSPAN, Case


class Export(Case):
    def run_jobs(self, *jobs):
        submission = self.bed.admin.post("jobs", jobs=list(jobs))["submission"]
        self.bed.admin.await_submission(submission)
        return submission

    def simulate(self, query=""):
        """The export's row of metrics, and the resource of each job."""
        ending = "etc" if self.bed.admin.get(f"history?{query}")["is_matrix"] else "csv"
        for name in ("history.xml", f"history.{ending}"):
            self.bed.write(name, self.bed.admin.get(f"{name}?{query}").decode())
        outcome = self.bed.run("run", "history.xml", "--format", "csv", "--out", "out", "--force", program=GRIDSPAN)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        jobs = csv.DictReader((self.bed.folder / "out/run-1/jobs.csv").read_text().splitlines())
        places = [job["resource"] for job in sorted(jobs, key=lambda job: int(job["job_id"]))]
        return next(csv.DictReader(outcome.stdout.splitlines())), places

    def test_a_resource_that_came_later_takes_only_later_jobs(self):
        self.bed.open()
        self.bed.add_worker("slow")
        self.run_jobs({"application": "echo"}, {"application": "echo"})
        self.bed.add_worker("fast", mips=1e6)
        self.assertEqual(self.simulate()[1], ["slow", "slow"])
        self.run_jobs({"application": "echo"})
        self.assertEqual(self.simulate()[1], ["slow", "slow", "fast"])

    def test_a_job_keeps_off_a_resource_that_refuses_its_arguments(self):
        self.bed.open()
        self.bed.add_worker("any")
        self.bed.add_worker("digits", mips=1e6, applications="[echo]\ncommand = echo\narguments = [0-9]+")
        self.run_jobs({"application": "echo", "arguments": ["word"]}, {"application": "echo", "arguments": ["1"]})
        self.assertEqual(self.simulate()[1], ["any", "digits"])

    def test_rows_hold_with_deadlines_and_several_pes(self):
        self.bed.open()
        for name in "ab":
            self.bed.add_worker(name, "--emulate", pes=2)
        job = {"application": "emulate", "times": {"b": 0.01}, "pes": 2, "deadline": 0.015}
        row, places = self.simulate(f"submission={self.run_jobs(job, job)}")
        self.assertEqual(places, ["b", "b"])
        self.assertAlmostEqual(float(row["deadline_delay"]), 0.005)

    def test_an_edit_changes_no_earlier_export(self):
        admin = self.bed.open()
        self.bed.add_worker("a")
        self.run_jobs({"application": "echo"})
        before = [admin.get(name) for name in ("history.xml", "history.csv")]
        admin.post("resources/1", pes=4, mips=5)
        admin.configure(**{"batch-interval": 5})
        self.assertEqual([admin.get(name) for name in ("history.xml", "history.csv")], before)


if __name__ == "__main__":
    unittest.main()
