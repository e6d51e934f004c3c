"""The database of a released server opens whole."""
import contextlib
import csv
import gzip
import json
import pathlib
import sqlite3
import unittest

from bed import GRIDSPAN, PASSWORD, Case

RELEASED = pathlib.Path(__file__).parent.parent / "released"
DATABASE = gzip.decompress((RELEASED / "bed.db.gz").read_bytes())


class Released(Case):
    def setUp(self):
        super().setUp()
        for name in ("bed.db", "before.db"):
            (self.bed.folder / name).write_bytes(DATABASE)
        self.bed.serve()
        self.admin = self.log_in("admin")
        for waiting in (11, 12):
            self.admin.await_job(waiting, "queued")

    def log_in(self, name):
        return self.bed.stranger().enter("login", name=name, password=PASSWORD)

    def assert_holds(self, answer, released, path):
        """A later server may add fields."""
        if isinstance(released, dict):
            for key, value in released.items():
                self.assert_holds(answer[key], value, f"{path} {key}")
        elif isinstance(released, list):
            for one, other in zip(answer, released, strict=True):
                self.assert_holds(one, other, path)
        else:
            self.assertEqual(answer.decode() if isinstance(answer, bytes) else answer, released, path)

    def test_each_account_gets_the_same_answers(self):
        for name, answers in json.loads((RELEASED / "answers.json").read_text()).items():
            client = self.log_in(name)
            for path, released in answers.items():
                self.assert_holds(client.get(path), released, path)
        self.assertIn(b"<h1>scenario.xml</h1>", self.log_in("ada").get("/reports/1"))
        self.assertEqual(self.admin.get("jobs/12")["arguments"], ["later still"])
        self.assertEqual(self.admin.submit("echo", "new"), 13)

    def test_its_jobs_can_be_exported(self):
        for name in ("history.xml", "history.csv"):
            self.bed.write(name, self.admin.get(name).decode())
        outcome = self.bed.run("run", "history.xml", "--format", "csv", program=GRIDSPAN)
        row = next(csv.DictReader(outcome.stdout.splitlines()))
        self.assertEqual(int(row["completed"]), self.admin.get("statistics")["states"]["completed"])
        self.assertAlmostEqual(float(row["makespan"]), 7.5, delta=0.5)

    def test_no_record_is_lost(self):
        changed_by_placing = {"jobs": "WHERE id < 11", "totals": "WHERE state NOT IN ('waiting', 'queued')"}
        self.bed.stop(self.bed.server)
        with contextlib.closing(sqlite3.connect(self.bed.folder / "bed.db")) as database:
            database.execute("ATTACH ? AS old", [str(self.bed.folder / "before.db")])
            tables = database.execute("SELECT name FROM old.sqlite_schema WHERE type = 'table'").fetchall()
            self.assertEqual(len(tables), 14)
            for (table,) in tables:
                columns = ", ".join(column[1] for column in database.execute(f"PRAGMA old.table_info({table})")
                                    if column[1] not in ("revision", "tickets"))
                lost = database.execute(f"SELECT {columns} FROM old.{table} {changed_by_placing.get(table, '')} "
                                        f"EXCEPT SELECT {columns} FROM main.{table}")
                self.assertEqual(lost.fetchall(), [], table)


class Migration(Case):
    def test_one_that_fails_near_its_end_changes_nothing(self):
        path = self.bed.folder / "bed.db"
        path.write_bytes(DATABASE)
        with contextlib.closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE discoveries (in_the_way)")
            before = list(database.iterdump())
            self.assert_fails(self.bed.run("serve", "--db", "bed.db", "--listen", "127.0.0.1:0"), 1, "already exists")
            self.assertEqual(list(database.iterdump()), before)
            self.assertEqual(database.execute("PRAGMA user_version").fetchone(), (1,))
            database.execute("DROP TABLE discoveries")
            self.bed.serve()
            self.assertEqual(database.execute("PRAGMA user_version").fetchone(), (2,))


if __name__ == "__main__":
    unittest.main()
