#!/usr/bin/env bash
# The report's files, as the command writes them.
source "$GRIDSPAN_SOURCE/tests/report/common.sh"

# FOLDER NAME...
has_figures() {
    xmllint --noout "$1"/report-figures/*.svg
    ! grep -lE '[" MLHVhv-](nan|inf)' "$1"/report-figures/*.svg || fail "a coordinate is no number"
    for name in "${@:2}"; do
        [ -s "$1/report-figures/$name.svg" ] || fail "$1 has no figure $name"
    done
}

sweep=(--set gap=2s,4s,1min --set jobs=30,60 --runs 3)
gallery swept "${sweep[@]}"
has_figures swept metric-mean_response-jobs-{30,60} point-1-{utilisation,queue} \
    run-1-{gantt,open,rate,lengths,ages,---bars,surface,mesh,tree}
holds swept/report-figures/metric-mean_response-jobs-30.svg 'gap (log scale)' '>1min<'
holds swept/run-35/graph.dot 'graph {}'
holds swept/report.html 'seeds 1 to 3'
holds swept/report.html '--set gap=2s,4s,1min'
[ "$(grep -c '<script' swept/report.html)" = 1 ] || fail "a user's text became markup"
! grep -E '(src|href)="(https?:)?//' swept/report.html || fail "the page needs the network"

# Rebuilding, resuming and another number of threads all give the same bytes.
cp -r swept first
rm -r swept/report.html swept/report-figures
gridspan report swept
diff -r first swept
rm -r swept/run-{1,2,20}
gallery swept "${sweep[@]}" --threads 1
cmp first/report.html swept/report.html
diff -r first/report-figures swept/report-figures

gridspan report swept --trace 2
holds swept/run-2/trace.json '"user":"a \"b\", & </title>"'

# A reader's choices reach the saved figures, and the page's recipe repeats them.
gallery chosen --set gap=30s,1min --set size=4 --runs 2
gridspan report chosen --curve 'central mct' --scale log
holds chosen/report-figures/metric-mean_response.svg 'central mct' 'Mean response (s, log scale)'
! grep gallery chosen/report-figures/metric-mean_response.svg || fail "a curve was not left out"
holds chosen/report.html 'report again --curve &#39;central mct&#39; --scale log'
gridspan_ends 2 report chosen --curve mtc
holds err "unknown curve 'mtc'"

# A window holds just the jobs that jobs.csv has in it, also of a run that saved no chart.
gridspan report chosen --run 7 --window 10min,20min
same "$(grep -o '<title>Job [0-9]*' chosen/report-figures/chosen-run-7-gantt.svg | cut -d' ' -f2 | sort -nu)" \
    "$(awk -F, 'NR > 1 && $10 < 1200 && $12 >= 600 { print $1 }' chosen/run-7/jobs.csv | sort -n)"
gridspan report chosen --run 7 --job 41
holds chosen/report-figures/chosen-run-7-gantt.svg '>job 41<' '<title>Job 41 of'
cp chosen/report.html kept.html
for choice in '--job 99:no job' '--window 9d,10d:the last ends at' '--window 5,2:should end after' \
    '--window 5:two times' '--run 99:no run 99'; do
    gridspan_ends 2 report chosen ${choice%:*}
    holds err "${choice#*:}"
done
cmp kept.html chosen/report.html

# A job that fills its resource has a row for each PE, and is marked though it is cut off.
echo '<scenario horizon="50"><resource><machine pes="8" mips="1"/></resource>
    <user><generate length="100" pes="8"/></user></scenario>' >wide.xml
gridspan run wide.xml --out wide
gridspan report wide --job 0
same "$(tail -1 wide/report-figures/chosen-run-1-gantt.csv | cut -d, -f1,3-6)" "job 0,0,50,0,8"

# Of more contenders than a figure has curves, the winner and the baseline are drawn.
{
    echo '<scenario baseline="round-robin" figure="queue"><param name="jobs" value="20"/>'
    echo '<resource><machine pes="1" mips="1"/></resource><resource><machine pes="1" mips="9"/></resource>'
    echo '<user><generate count="${jobs}" length="10"/></user>'
    for percent in {1..12}; do echo "<broker type='central' scheduler='kpb:percent=$percent'/>"; done
    echo '<broker type="central" scheduler="round-robin"/><broker type="central" scheduler="mct"/></scenario>'
} >many.xml
gridspan run many.xml --set jobs=20,40 --out many
holds many/report-figures/metric-makespan.svg '>mct<' '>round-robin (baseline)<'
has_figures many main-run-{13,14}-queue

gallery alone "${sweep[@]}" --only 35
has_figures alone run-35-{gantt,mesh}

gallery empty --set size=0 --set jobs=0
has_figures empty run-1-{mesh,surface}

# A folder that someone has edited still gives sound figures.
gallery edited
for number in 1e308 -1e149 1e-320 0 null; do
    for name in figures activity; do
        sed -E "s/\[[0-9.]*[147],/[$number,/g; s/,[0-9.]*[25],/,$number,/g" \
            first/run-1/$name.json >edited/run-1/$name.json
    done
    gridspan report edited
    has_figures edited run-1-{gantt,tree}
done

gridspan compare --generate braun --count 5 --shape 40x4 --out drawn \
    --scheduler min-min,mct,ga:evaluations=2000
has_figures drawn gaps gaps-u_c_hihi convergence run-{1,3}-gantt
[ "$(grep -c '<title>Task' drawn/report-figures/run-1-gantt.svg)" = 40 ] || fail "tasks are missing"
median=$(awk -F, '$4 == "mct" { print $9 }' drawn/runs.csv | sort -g |
    awk '{ gap[NR] = $1 } END { printf "%.4g", (gap[30] + gap[31]) / 2 }')
holds drawn/report-figures/gaps.svg "Median $median,"

for name in ../up jobs.csv; do
    gridspan_ends 1 run "$here/gallery.xml" --plugin "$here/gallery.c" --out bad --set attachment=$name --force
    holds err "an attachment is named '$name'"
done
refuses 'a comparison has no jobs' report drawn --trace 1
for choice in '--job 1:a comparison has no jobs' '--curve mct:no figure on which to choose'; do
    gridspan_ends 2 report drawn ${choice%:*}
    holds err "${choice#*:}"
done
refuses 'name a run that runs.csv lists' report swept --trace 99

# Two curves that differ by less than a line's width look like one.
cat >twins.xml <<'END'
<scenario metric="makespan">
  <param name="length" value="100000,200000,300000"/>
  <resource><machine/></resource>
  <user><generate start="0.5" length="${length}"/></user>
  <broker name="prompt"/><broker name="late" interval="0.6"/>
</scenario>
END
gridspan run twins.xml --out twins
holds twins/report.html "The curve of prompt lies under that of late."
