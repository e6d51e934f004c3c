# compare, generate and verify.
source "$(dirname "$0")/common.bash"

gridspan compare two.etc --scheduler min-min,olb --format csv
same "$(head -1 out)" \
    run,instance,class,scheduler,seed,makespan,flowtime,lower_bound,gap_percent,best_published,work,seconds,optimal,lp_bound,utilisation,imbalance
same "$(column makespan) $(column flowtime) $(column lower_bound)" "3 10 4 11 3 3"
same "$(<err)" ""
gridspan compare two.etc --scheduler min-min --transpose --format json
holds out '"instance": "two.etc"' '"makespan": 10,' '"best_published": null'

gridspan generate etc --class u_i_hihi --shape 512x16
cmp out "$matrix"
gridspan compare "$matrix" --scheduler min-min,ga:evaluations=200000 --format csv --out results
cmp out results/runs.csv
read -r _ makespan <<<"$(column makespan)"
same "$(head -1 results/run-2/convergence.csv)" work,objective
[ ! -e results/run-1/convergence.csv ]
gridspan verify "$matrix" results/run-2/schedule.txt --format csv
same "$(column makespan)" "$makespan"
printf '0\n2\n' >bad.txt
refuses bad.txt:2: verify two.etc bad.txt

# The same matrix as a scenario, which sums the times in another order; and drawn afresh.
rounded_makespans() { column makespan | awk '{ for (i = 1; i <= NF; i++) printf "%.6f ", $i }'; }
echo "<scenario><user><etc file='$matrix'/></user></scenario>" >etc.xml
options=(--scheduler random,sufferage,sa:evaluations=20000 --seed 7 --runs 2 --format csv)
gridspan compare "$matrix" "${options[@]}"
same "$(column seed)" "7 7 7 8 8 8"
makespans=$(rounded_makespans)
gridspan run etc.xml "${options[@]}"
same "$(rounded_makespans)" "$makespans"
gridspan generate etc --class u_c_hihi --shape 20x3 --seed 4 --method cvb
mv out drawn.etc
gridspan compare drawn.etc --scheduler mct --format csv
makespan=$(column makespan)
gridspan compare --generate braun --count 1 --shape 20x3 --seed 4 --method cvb --scheduler mct --format csv
same "$(column makespan | cut -d' ' -f1)" "$makespan"

gridspan compare --generate braun --count 3 --shape 40x4
holds out "36 matrices" Friedman "chance" "consistent matrices"
fits out

gridspan generate etc --class machine_correlated --shape 20x3
mv out drawn.etc
gridspan compare drawn.etc --scheduler mct --format csv
makespan=$(column makespan)
gridspan compare --generate fanjul-ruiz --count 1 --shape 20x3 --scheduler mct --bound quick --format csv
same "$(column class)" "u_1_100 u_10_100 u_100_120 u_100_200 u_1000_1100 job_correlated machine_correlated"
same "$(column makespan | cut -d' ' -f7)" "$makespan"
refuses "--method is for Braun's" compare --generate fanjul-ruiz --method cvb
refuses "--bound: unknown value" compare two.etc --bound loose

printf '0 4 1 9 2 8\n0 7 1 3 2 8\n0 5 1 6 2 8\n0 9 1 9 2 2\n' >pairs.txt
gridspan compare pairs.txt --scheduler min-min --format csv
same "$(column makespan)" 9

printf '1000\n3000\n2000\n' >lengths.txt
refuses --machines compare lengths.txt
refuses --machines: compare lengths.txt --machines 500,0
gridspan compare lengths.txt --machines 500,1000 --scheduler max-min --format csv --out lengths
same "$(column makespan)" 4
gridspan verify lengths.txt lengths/run-1/schedule.txt --machines 2 --format csv
same "$(column makespan)" 4000
echo "<scenario><user><etc file='lengths.txt' machines='500,1000'/></user></scenario>" >lengths.xml
gridspan run lengths.xml --scheduler max-min --format csv
same "$(column makespan)" 4

mkdir set
cp two.etc "set/=a,b"
echo "Notes" >set/README.md
"$GRIDSPAN" generate etc --benchmark 2048x64/A.u_c_hihi >set/public
gridspan compare set --scheduler mct --format csv
holds out "1,\"'=a,b\",," "2,public,u_c_hihi,"
gridspan compare set --scheduler mct,met
holds out 2048x64 2x2 "best known"

# A budget below one step holds too, and the curve shows the way there.
gridspan generate etc --class u_c_hihi --shape 512x16
mv out large.etc
gridspan compare large.etc --scheduler dual-search:evaluations=100000 --format csv --out brief
(($(column work) >= 100000 && $(column work) < 101000))
awk -F, 'NR > 2 && ($1 < work || $2 >= best) { wrong = 1 } { work = $1; best = $2 }
    END { exit wrong || NR < 4 }' brief/run-1/convergence.csv

# One step of the colony is more than this whole budget.
gridspan compare "$examples/u_i_hihi.etc" --scheduler sa,aco --evaluations 1e4 --bound quick
holds out "Note on aco: Its last step took it"
