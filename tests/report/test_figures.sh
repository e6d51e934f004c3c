#!/usr/bin/env bash
# How figures are drawn, and their files.
source "$GRIDSPAN_SOURCE/tests/report/common.sh"

# The text of a figure, or of its elements of a class, without tooltips: FILE [CLASS].
texts() { xmllint --xpath "//*${2:+[@class='$2']}//*[local-name()='text']/text()" "$1"; }

gallery shown
cd shown/report-figures
for figure in run-1-alike-{bars,lines}.svg; do
    same "$(texts $figure | grep '…' | grep -o 'mutation=0.0[123]' | xargs)" "$(echo mutation=0.0{1,2,3})"
done
same "$(texts run-1-alike-lines.svg y-ticks | head -1)" 0
holds run-1-alike-bars.csv 'Search,Makespan (s)' "\"'=Планировщик:" 'descent",1002'
holds point-1-queue.csv 'Time (s),Waiting (jobs),"Waiting, peak (jobs)"'
if [ -e "$(dirname "$GRIDSPAN")/libgridspan-pdf.la" ]; then
    for figure in *.svg; do holds "${figure%.svg}.pdf" /FontFile /ToUnicode %%EOF; done
fi
cd ../..

gridspan compare --generate braun --count 1 --shape 30x4 --runs 3 \
    --scheduler min-min,mct,olb,sufferage,tabu:evaluations=3000,tabu:evaluations=2900 --out drawn

# The last step of the first matrix's curve is the median, the best and the worst of its runs.
same "$(grep =2900 drawn/report-figures/convergence.csv | tail -1 | awk -F, '{ printf "%.5g %.5g %.5g", $4, $3, $5 }')" \
    "$(awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "gap_percent") gap = i }
                $2 == "u_c_hihi-1" && $4 == "tabu:evaluations=2900" { print $gap }' drawn/runs.csv | sort -g | xargs printf '%.5g\n' | xargs)"

# The leader shares a group with just those that the summary cannot tell from it.
python3 - <<'PYTHON'
import csv, json

_, leader, *others = csv.reader(open("drawn/report-figures/critical-difference.csv"))
joined = {row[0]: ("1", "1") in zip(leader[2:], row[2:]) for row in others}
ranking = json.load(open("drawn/summary.json"))["overall"]
assert joined == {row["contender"]: row["p"] is None or row["p"] >= 0.05 for row in ranking[1:]}, joined
assert set(joined.values()) == {True, False}
PYTHON

# Without a bound, a gap is that of a scheduler's mean to the best one, whichever way is better.
for metric in utilisation imbalance; do
    gridspan compare --generate braun --count 1 --shape 6x3 --runs 5 --scheduler random,olb \
        --metric $metric --out $metric
    python3 - $metric <<'PYTHON'
import csv, json, math, sys

expected = []
for point in json.load(open(f"{sys.argv[1]}/summary.json"))["points"]:
    best = point["ranking"][0]["mean"]
    expected += [(each["contender"], 100 * abs(each["mean"] / best - 1)) for each in point["ranking"]]
_, *rows = csv.reader(open(f"{sys.argv[1]}/report-figures/gaps.csv"))
drawn = sorted((name, float(gap)) for name, gap in rows)
assert len(drawn) == 24 and sum(gap > 0 for _, gap in drawn) == 12, drawn
for (name, gap), (other, value) in zip(drawn, sorted(expected)):
    assert name == other and math.isclose(gap, value, rel_tol=1e-6), (name, gap, value)
PYTHON
done

# Only max-min balances the first matrix exactly. No gap is a share of 0, so neither has one there.
printf '%s\n' "1 1" "1 1" "2 2" >even.etc
printf '%s\n' "1 1" "1 1" "3 3" >uneven.etc
gridspan compare even.etc uneven.etc --scheduler max-min,min-min --metric imbalance --out zero
same "$(tail -n +2 zero/report-figures/gaps.csv | cut -d, -f1 | xargs)" "max-min min-min"
holds zero/report.html "It leaves out 1 matrix whose best is 0"

# Figures that never vary get no test, which must not join the best to the worst.
for time in 1 2 3 4 5 6 7 8; do
    printf '%s\n' "$time $time" "$time $time" "$((2 * time)) $((2 * time))" >"scaled-$time.etc"
done
gridspan compare scaled-*.etc --scheduler max-min,min-min,met --metric imbalance --out constant
python3 - <<'PYTHON'
import csv

_, leader, *others = csv.reader(open("constant/report-figures/critical-difference.csv"))
assert leader[0] == "max-min" and len(others) == 2
assert not any(("1", "1") in zip(leader[2:], row[2:]) for row in others), (leader, others)
PYTHON

# No improvement is drawn much later than it came, though many come in a burst.
gridspan generate etc --class u_i_hihi --shape 40x4
mv out small.etc
gridspan compare small.etc --scheduler sa,ga,tabu --threads 1 --out bursts
python3 - <<'PYTHON'
import csv

_, *drawn = csv.reader(open("bursts/report-figures/convergence.csv"))
for run in csv.DictReader(open("bursts/runs.csv")):
    curve = [(float(row[1]), float(row[2])) for row in drawn if row[0] == run["scheduler"]]
    _, *steps = csv.reader(open(f"bursts/run-{run['run']}/convergence.csv"))
    assert len(steps) > 1
    for work, makespan, *_ in steps:
        shown = min(gap for at, gap in curve if at <= 1.15 * max(float(work), 1))
        assert shown <= 100 * (float(makespan) / float(run["lower_bound"]) - 1) + 1e-5, (run, work)
PYTHON

# A Gantt chart has a row for each PE, whether jobs used it or not, and a job is as high as it is wide.
cat >idle.xml <<'END'
<scenario>
  <resource name="a"><machine pes="16"/></resource><resource name="b"><machine pes="4"/></resource>
  <user><generate length="1000" pes="2"/></user>
</scenario>
END
gridspan run idle.xml --out idle
python3 - <<'PYTHON'
import json

gantt = next(each for each in json.load(open("idle/run-1/activity.json")) if each["name"] == "gantt")
assert [band[2:5] for band in gantt["extras"]] == [[0, 16, "a"], [16, 20, "b"]], gantt
assert [mark[2:4] for each in gantt["series"] for mark in each["marks"]] == [[0, 2]], gantt
PYTHON

# The histogram of ages counts every job, also those of a walk so long that its bars widen.
{
    echo '<scenario figure="ages"><network><node name="n0"/>'
    for node in $(seq 39); do echo "<node name='n$node'/><link from='n$((node - 1))' to='n$node'/>"; done
    echo '</network><resource name="n0"><machine/></resource>
          <resource name="n39"><machine pes="200"/></resource>
          <user home="n0"><generate count="100" pes="2" length="1000"/></user>
          <broker type="diffusion"/></scenario>'
} >line.xml
gridspan run line.xml --out line
holds line/run-1/ages.csv 1024,2047,
same "$(awk -F, 'NR > 1 { jobs += $NF } END { print jobs }' line/report-figures/run-1-ages.csv)" 100
