# run: sweeps, replications, threads and the summary.
source "$(dirname "$0")/common.bash"

gridspan run small.xml --set jobs=10,20 --scheduler mct,random --runs 2 --format csv
holds out "run,broker,scheduler,seed,jobs,gap,policy,submitted,completed,failed,rejected,unfinished,\
makespan,lower_bound,mean_wait,max_wait,mean_response,mean_bounded_slowdown,utilisation,\
deadline_misses,deadline_delay,cost,events,seconds,mean_batch"
same "$(column completed)" "10 10 20 20 10 10 20 20"
same "$(column seed)" "5 5 5 5 6 6 6 6"
last=$(column makespan | cut -d' ' -f8)
gridspan run small.xml --set jobs=20 --scheduler random --seed 6 --format csv
same "$(column makespan)" "$last"
gridspan run small.xml --set jobs=10,20 --scheduler mct,random --runs 2 --only 8 --format csv
same "$(column run) $(column makespan)" "8 $last"
refuses "'jobs' twice" run small.xml --set jobs=2,5 --set gap=1 --set ' jobs =7'

# Many tied jobs give the same bytes on one thread and on two.
for threads in 1 2; do
    gridspan run small.xml --set gap=0 --scheduler min-min,random,ga:evaluations=9000 --runs 3 \
        --threads $threads --out on-$threads
    holds out "first with makespan"
done
diff <(without_seconds on-1/runs.csv) <(without_seconds on-2/runs.csv)
diff -r -x 'run.json' -x 'runs.csv' -x 'summary.*' -x report.html on-1 on-2

gridspan run small.xml --scheduler random,mct,min-min --runs 12
holds out "mct and min-min tie for first with mean response" "unlikely to be chance"
same "$(grep -c 'is a batch scheduler' out)" 1
fits out
gridspan run small.xml --scheduler min-min --runs 3 --format json
same "$(grep -c 'is a batch scheduler' err) $(grep -c '"run"' out)" "1 3"
gridspan run small.xml --set gap=0 --scheduler met,mct --metric cost --format latex
holds out '\begin{tabular}' 'mean\_wait' "mct comes first with cost"
gridspan run small.xml --set policy=space-shared,time-shared --format markdown
holds out "| time-shared |" "comes first"

gridspan run small.xml --precision 5% --format csv
column mean_response | awk '{ for (i = 1; i <= NF; i++) { sum += $i; squares += $i * $i }
    mean = sum / NF; exit !(NF > 10 && 1.96 * sqrt((squares / NF - mean * mean) / (NF - 1)) < mean / 20) }'
gridspan run small.xml --precision 0.1% --max-runs 15 --format csv
same "$(wc -l <out)" 16
holds err --max-runs

SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 gridspan run small.xml
holds err "without MPI"

# Rows that would have the same broker and scheduler are told apart.
with_brokers() { sed "s|</scenario>|$1&|" small.xml >brokers.xml; }
with_brokers '<broker interval="5s" replan="true"/><broker interval="9s" replan="true"/><broker scheduler="olb"/>'
gridspan run brokers.xml --format csv
same "$(column broker)" "central:interval=5s central:interval=9s central"
gridspan run brokers.xml --runs 3
holds out "central:interval=5s mct" "central olb"
with_brokers '<param name="type" value="gridway,central"/><broker/><broker type="${type}" />'
gridspan run brokers.xml --format csv
same "$(column broker)" "central gridway#2 central central#2"

cat >list.xml <<'END'
<scenario>
  <param name="cost" value="3"/>
  <resource name="r" price="${cost}"><machine pes="4"/></resource>
  <user name="@me"><trace file="jobs.csv"/></user>
</scenario>
END
printf 'id,arrival,length,pes,deadline\n7,0,10000,3,30\n8,1,500,2,30\n9,2,1000,8,30\n' >jobs.csv
gridspan run list.xml --format csv --out listed
same "$(column param_cost) $(column cost) $(column rejected)" "3 93 1"
holds listed/run-1/jobs.csv "consumed_energy,metadata,resource,deadline,cost" \
    "7,\"'@me\",,0,3,-1,1,COMPLETED_SUCCESSFULLY,0,10,10,0,10,1,0-2,-1,,r,30,90" \
    "8,\"'@me\",,1,2,-1,1,COMPLETED_SUCCESSFULLY,10,0.5,10.5,9,9.5,19," \
    "9,\"'@me\",,2,8,-1,0,REJECTED,,,,,,,,-1,"
gridspan run small.xml --set jobs=0 --format csv
same "$(column mean_wait)" ""

# The few jobs that a horizon catches under way do not decide the ranking. A backlog does,
# where the metric leaves it out.
sed 's/<scenario /&horizon="3000" /' small.xml >steady.xml
gridspan run steady.xml --set jobs=1e6 --set 'gap=exponential(4s)' --scheduler mct,round-robin --runs 8
holds out "mct comes first with mean response" "unlikely to be chance"
gridspan run steady.xml --set jobs=1e6 --scheduler mct,round-robin --runs 8 --metric makespan
holds out "mct comes first" "fewer jobs lost" "that order is unlikely to be chance"
# Nor does the noise in two equal backlogs.
echo '<scenario horizon="20000"><param name="gap" value="2,3"/><resource count="2"><machine pes="2"/></resource>
  <user><generate until="30000" interarrival="exponential(${gap})" length="exponential(10000)"/></user>
  </scenario>' >overloaded.xml
gridspan run overloaded.xml --scheduler random,mct --runs 8
holds out "mct comes first over the 2 points, with mean response"
same "$(tr '\n' ' ' <out | grep -ci 'jobs completed')" 0

# Jobs from a user's several workloads are told apart, and keep their own ids.
printf 'id,arrival,length,pes\n0,0,1,1\na,1,1,99\n' >own.csv
echo '<scenario><resource><machine/></resource><user name="u"><generate length="1" members="2"/>
  <trace file="own.csv"/><trace file="own.csv"/><workflow><task id="0" length="1"/></workflow></user>
  <user name="v"><trace file="own.csv"/></user></scenario>' >several.xml
gridspan run several.xml --out several
same "$(sed 1d several/run-1/jobs.csv | cut -d, -f1,2 | LC_ALL=C sort | xargs)" \
    "0,u 0,u#2 0,u#3 0,u#4 0,v 1,u a,u#2 a,u#3 a,v"

# A run that meets bad input on its way is named, and those before it are printed and saved.
echo '<scenario><param name="file" value="jobs.csv,bad.csv"/><resource><machine pes="8"/></resource>
  <user><trace file="${file}"/></user></scenario>' >refused.xml
printf 'arrival,length\n0,1\n1,long\n' >bad.csv
gridspan_ends 2 run refused.xml --threads 1 --format csv --out refused
same "$(column run) $(column run refused/runs.csv)" "1 1"
holds err "bad.csv:3:" "run 2 (central, mct, seed 1)"
refuses "unknown metric" run small.xml --metric none --format csv
