# Verdicts on whole simulations: who wins, how surely, and what the summary advises.
source "$(dirname "$0")/common.bash"

lacks() { ! grep -qaiE -- "$2" < <(tr '\n' ' ' <"$1") || fail "$1 has '$2': $(head -c 4000 "$1")"; }

# Five replications are enough for a plain difference, even among eight contenders.
gridspan run "$examples/grid-hypothesis.xml" --set load=0.9 --set duration=6h --runs 5 --threads 1
tr '\n' ' ' <out | grep -qE 'Against local, [a-z -]+ lowers mean response by' ||
    fail "local is not clearly behind"

# A broker holds back the one long job, which flatters its mean at any horizon.
cat >holding.c <<'END'
#include <gridspan/broker.h>
#include <gridspan/grid.h>
static void take(GsGrid *grid, GsJob *job, GsContext *context G_GNUC_UNUSED) {
    if (gs_job_task(job)->length < 1e4)
        gs_job_submit(job, gs_grid_resource(grid, 0));
}
GS_DEFINE_BROKER(holding, .name = "holding", .summary = "Holds long jobs", .take = take);
END
cat >starving.xml <<'END'
<scenario horizon="${horizon}"><param name="horizon" value="1000s,4000s"/>
  <resource><machine pes="1"/></resource>
  <user><generate interarrival="2s" until="1d" length="1000"/><generate start="1s" length="2e5"/></user>
  <broker type="holding"/><broker/></scenario>
END
gridspan run starving.xml --plugin ./holding.c --out starving
same "$(column starved starving/runs.csv)" "1 0 1 0"
holds out "central mct comes first over the 2 points, with fewer jobs lost than holding"
gridspan run starving.xml --plugin ./holding.c --set horizon=1000s
holds out "central mct comes first by jobs lost: holding loses 1 more by starving"
holds starving/summary.json '"more_jobs_lost": 1'
grep -qE 'contender +mean_response \(s\) +starved ' out || fail "the starved jobs are out of sight"
gridspan check starving.xml --plugin ./holding.c --metric starved
same "$(<err)" ""

# A stream of workflows is judged by whole workflows, and not by their tasks.
sed 's/ metrics="[^"]*"//' "$examples/workflow.xml" >workflow.xml
gridspan run workflow.xml --scheduler heft,round-robin --runs 5
holds out "heft comes first with workflow response"

# At home the one long job is rejected, which flatters both the mean and the makespan.
cat >rejecting.xml <<'END'
<scenario><resource name="home"><machine pes="1"/></resource>
  <resource name="away"><machine pes="2" mips="500"/></resource>
  <user home="home"><generate count="2000" interarrival="2s" length="1000"/>
    <generate start="1s" pes="2" length="1e7"/></user>
  <broker type="local"/><broker/></scenario>
END
for metric in mean_response makespan; do
    gridspan run rejecting.xml --metric $metric
    holds out "central mct comes first by jobs lost: local loses 1 more"
done

# More runs are advised only of a run that draws random numbers.
gridspan run small.xml --scheduler mct,round-robin
holds out "add --runs 10"
sed 's/uniform(1000, 5000)/3000/; s/exponential(1s)/1s/' small.xml >fixed.xml
gridspan run fixed.xml --scheduler mct,random
holds out "add --runs 10"
for jobs in 40 40,50; do
    gridspan run fixed.xml --scheduler mct,round-robin --set jobs=$jobs --out fixed-$jobs
    gridspan report fixed-$jobs
    holds out "random numbers, so this is exact"
    lacks fixed-$jobs/report.html '[-]-runs|chance'
done
sed 's|<machine pes="2" mips="500"/>|<machine><failures uptime="9s" downtime="1s"/></machine>|
    s|</scenario>|<network><ring name="r" count="3"/></network>&|
    s|name="fast"|& node="r-1"|; s|name="slow"|& node="r-2"|; s|name="u"|& node="r-3"|' fixed.xml >failing.xml
gridspan run failing.xml --scheduler mct,round-robin
holds out "random numbers, so this is exact"
sed -i 's/"9s"/"exponential(9s)"/' failing.xml
gridspan run failing.xml --scheduler mct,round-robin
holds out "add --runs 10"
cat >hierarchy.xml <<'XML'
<scenario><resource name="s" count="3"><machine pes="2"/></resource>
  <user home="s-1"><generate count="9" length="3000"/></user>
  <broker type="hierarchy"/><broker scheduler="met"/></scenario>
XML
gridspan run hierarchy.xml
holds out "random numbers, so this is exact"
sed -i 's/ home="s-1"//' hierarchy.xml
gridspan run hierarchy.xml
holds out "add --runs 10"
gridspan run "$examples/trace-replay.xml"
lacks out '[-]-runs|more replications'
gridspan compare "$matrix" --scheduler mct,min-min
holds out "draw no random numbers" "(the quick bound)"

# Flowtimes stand beside their own bound, and nothing of the makespan's.
gridspan compare "$matrix" --scheduler mct,min-min,sa:evaluations=1000 --metric flowtime --out flow
gridspan compare --generate braun --count 1 --metric flowtime --out flows
for file in flow{,s}/{summary.md,summary.tex,report.html}; do
    holds $file "the least flowtime"
    lacks $file '(quick|tight) bound|[|&>] ?gap.{1,2}percent|published|convergence'
done

# Changes of about 1% either way, in one replication of six points, are no finding.
gridspan run "$examples/fdwfq.xml" --broker wfq,fdwfq --format markdown
holds out "under 5% change in loss ratio of level 2"

# A sweep's answer does not pass off one point's change as that of all.
cat >sweep.xml <<'END'
<scenario baseline="space-shared">
  <param name="policy" value="space-shared,easy"/><param name="gap" value="100,10000,20000"/>
  <resource policy="${policy}"><machine pes="16"/></resource>
  <user><generate count="100" interarrival="${gap}" length="uniform(1e5, 3e5)" pes="uniform(1, 12)"/></user>
</scenario>
END
gridspan run sweep.xml --runs 10
holds out "(at 1 of the 3 points; unclear elsewhere)"

# A figure that only one replication has is not precise.
cat >rare.xml <<'END'
<scenario metric="wait:5-16_pes">
  <resource><machine pes="8"/></resource>
  <user><generate count="2" length="1e5" pes="choice(1: 0.9, 8: 0.1)"/></user>
</scenario>
END
gridspan run rare.xml --precision 5% --runs 2 --max-runs 2 --seed 6
holds out "is empty in 1 of the 2 runs"
holds err "Too few replications have a figure"

# A point that completes nothing is not the worst, and hides no parameter's effect. The one job takes
# 100 s or 50 s wherever it fits.
cat >narrow.xml <<'END'
<scenario><param name="pes" value="4,8"/><param name="mips" value="1000,2000"/>
  <resource><machine pes="${pes}" mips="${mips}"/></resource>
  <user><generate start="1" length="1e5" pes="8"/></user>
</scenario>
END
gridspan run narrow.xml
holds out "to 100 s at pes=8, mips=1000; that leaves out 2 points with no figure" "50 s with mips"

# A broker's type makes contenders wherever the attribute stands, and however it is quoted.
cat >types.xml <<'END'
<scenario><param name="broker" value="central,gridway"/>
  <resource><machine/></resource><user><generate start="1" length="1e5"/></user>
  <broker name="mine" type='${broker}'/>
</scenario>
END
gridspan run types.xml
holds out "central comes first"

# The optimum is the proved schedule's makespan, though the bound falls a rounding short of it.
printf '%s\n' "887600 inf 580500" "969900 313600 493500" "inf 551400 152500" \
    "978199.9999999999 638600 989300.0000000001" "inf 465100 114900" "550400 531600 inf" >inexact.etc
gridspan compare inexact.etc --scheduler exact,olb --paper-table
grep -qE '^inexact.etc +952200 +952200\*' out || fail "$(<out)"
