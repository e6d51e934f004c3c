# compare, generate and verify on task graphs.
source "$(dirname "$0")/../command/common.bash"

# It takes 10 on one machine, and 7 if c and d go to a second one.
printf 'id,length,parents\na,1,\nb,4,a=2\nc,4,a=1\nd,1,b=1 c=3\n' >diamond.csv
gridspan compare diamond.csv --machines 2 --format csv --out saved
same "$(column scheduler)" "heft cpop peft graph-search"
same "$(column lower_bound) / $(printf '%.5g ' $(column lp_bound))" "7 7 7 7 / 5 5 5 5 "
gridspan verify diamond.csv saved/run-4/schedule.csv --machines 2 --format csv
same "$(column makespan) $(column optimal) $(column speedup) $(column slr)" "7 1 1.4285714285714286 1.1666666666666667"
holds saved/report.html "Schedulers on task graphs" "Task d on machine"
gridspan report saved
gridspan compare diamond.csv --machines 2 --bandwidth 1e9 --scheduler mct,heft --metric speedup
holds out "speedup"

check() {
    printf 'task,machine,start\na,0,0\nb,1,%s\nc,%s,1\nd,0,%s\n' "${@:2}" >own.csv
    refuses "$1" verify diamond.csv own.csv --machines 2
}
check "'b' starts at 2, but must wait for 'a' until 3" 2 0 8
check "'d' starts at 7.5, but must wait for 'b' until 8" 3 0 7.5
check "own.csv:4: unknown machine '2'" 3 2 8
printf 'task,machine,start\na,0,0\nb,0,1\nc,0,4\nd,0,9\n' >own.csv
refuses "machine '0' runs 'b' until 5" verify diamond.csv own.csv --machines 2
sed -i '$d' own.csv
refuses "'d' has no row" verify diamond.csv own.csv --machines 2
# A task too short to overlap another hides no overlap.
printf 'id,length,parents\na,10,\nb,1e-12,\nc,1,\n' >speck.csv
printf 'task,machine,start\na,0,1\nb,0,1\nc,0,5\n' >own.csv
refuses "machine '0' runs 'a' until 11" verify speck.csv own.csv --machines 1

refuses "needs machines" compare diamond.csv
sed s/parents/predecessors/ diamond.csv >renamed.csv
refuses "did you mean 'parents'" compare renamed.csv --machines 2
refuses "apart" compare diamond.csv two.etc --machines 2
refuses "is for matrices" compare diamond.csv --machines 2 --front makespan,flowtime
refuses "unknown metric" compare diamond.csv --machines 2 --metric flowtime_gap_percent --out early
same "$(find . -path './early/run-*')" ""
refuses "is for task graphs" compare two.etc --bandwidth 5
refuses "needs --generate graphs" compare diamond.csv --machines 2 --ccr 2
refuses "limit of 20000000 times" compare --generate fft --tasks 1000 --machines 100000 --count 1

# A graph that is written is the first that is drawn, and threads change nothing.
gridspan generate graph --class gauss --tasks 54 --ccr 5 --machines 3
mv out gauss.csv
gridspan compare gauss.csv --scheduler peft --format csv
first=$(column makespan)
drawn=(compare --generate gauss,fft --tasks 54 --ccr 5,1,5 --machines 3 --count 2 --format csv
    --scheduler peft,graph-search:evaluations=1e6)
gridspan "${drawn[@]}" --threads 1
same "$(column makespan | cut -d' ' -f1) $(column instance | cut -d' ' -f1)" "$first gauss-54-ccr5-h0.5-1"
same "$(wc -l <out)" 17
rows=$(without_seconds out)
gridspan "${drawn[@]}" --threads 3
same "$(without_seconds out)" "$rows"

# The work done under a time limit replays the search.
gridspan compare gauss.csv --scheduler graph-search --time-limit 30ms --format csv
timed="$(column makespan) $(column flowtime)"
gridspan compare gauss.csv --scheduler "graph-search:evaluations=$(column work)" --format csv
same "$(column makespan) $(column flowtime)" "$timed"

# A search that gets the tasks in batches has one budget for them all.
gridspan compare gauss.csv --scheduler ga --evaluations 1e6 --format csv
[ "$(column work)" -le 1050000 ] || fail "ga spent $(column work) evaluations"
