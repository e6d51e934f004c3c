# A contender's name is true at every point of a sweep.
source "$(dirname "$0")/common.bash"

# scenario PARAMETERS BROKERS
scenario() {
    cat >s.xml <<XML
<scenario>$1
  <resource name="fast"><machine pes="2" mips="4"/></resource>
  <resource name="slow" policy="\${policy}"><machine pes="2" mips="1"/></resource>
  <user><generate count="40" interarrival="\${arrivals}" length="exponential(100)"/></user>$2
</scenario>
XML
}
contenders() { head -1 out | tr , '\n' | sed -n 's/ mean$//p' | paste -sd,; }
gap='<param name="gap" value="20"/><param name="arrivals" value="exponential(${gap})"/>'
easy='<param name="policy" value="easy"/>'

scenario "$gap$easy" ''
gridspan run s.xml --scheduler 'kpb:percent=${k},kpb' --set k=50,100 --baseline kpb --runs 2 --paper-table --format csv
same "$(contenders)" 'kpb:percent=${k},kpb'
gridspan run s.xml --scheduler '${s}' --set s=mct,olb --baseline olb
holds out "Against olb"

# A parameter that only follows another is no dimension.
gridspan run s.xml --set gap=10,20 --runs 2 --paper-table --format csv
same "$(column gap) $(column arrivals)" "10 20 missing missing"
scenario "$gap"'<param name="n" value="1,2"/><param name="policy" value="easy,conservative:depth=${n}"/>' ''
gridspan run s.xml --runs 2 --paper-table --format csv
same "$(contenders)" 'easy,conservative:depth=${n}'

# A folder without levels cannot tell those contenders, and keeps all their runs as points.
gridspan run s.xml --runs 2 --out plain
sed -i 's/"levels"/"other"/' plain/experiment.json
gridspan report plain --paper-table --format csv
same "$(column policy)" "easy conservative:depth=1 easy conservative:depth=2"

gridspan run s.xml --set n=1 --baseline conservative:depth=1
holds out "Against conservative:depth=1"

# Two contenders may be alike at a point, and a folder remembers which was which.
gridspan run s.xml --set 'policy=conservative:depth=1,conservative:depth=${n}' --out alike
gridspan report alike --paper-table --format csv
same "$(column n)" "1 2"

# Two ways to write one law have the same effect, whatever the gap does.
gridspan run s.xml --set policy=easy --set n=1 --set gap=10,20 --runs 2 \
    --set 'arrivals=exponential(${gap}),exponential( ${gap})'
holds out " 0 s with arrivals"

scenario "$gap$easy"'<param name="s" value="mct,olb"/>' '<broker scheduler="${s}"/>'
gridspan run s.xml --scheduler random --runs 2 --paper-table --format csv
same "$(contenders)" random
gridspan run s.xml --scheduler random,mct --set gap=10,20 --runs 2 --out unused
holds out "no run uses the parameter s"
gridspan report unused --paper-table --format csv
same "$(column gap) $(column s)" "10 20 missing missing"
same "$(grep -c '"s":' unused/summary.json || true)" 0
gridspan run s.xml --scheduler 'ga:evaluations=1:seed=${s},mct' --runs 2 --paper-table --format csv
same "$(column s)" "mct olb"

# A broker that ignores a parameter is one contender.
scenario "$gap$easy"'<param name="s" value="mct,olb"/>' '<broker scheduler="${s}"/><broker type="gridway"/>'
gridspan run s.xml --baseline gridway --runs 2 --out once
gridspan report once --paper-table --format csv
same "$(contenders)" "central mct,central olb,gridway"
gridspan run s.xml --broker gridway --runs 2
holds out "no run uses the parameter s"
sed -i 's/<scenario>/<scenario description="Is ${s} best?">/; s/ scheduler="${s}"//; s/<user/& scheduler="${s}"/' s.xml
gridspan run s.xml --scheduler met,kpb --runs 2 --out users --paper-table --format csv
same "$(contenders)" "central mct,central olb,gridway"
holds users/report.html 'Is ${s} best?'
scenario "$gap$easy"'<param name="t" value="central,gridway"/>' '<broker type="${t}"/>'
gridspan run s.xml --scheduler mct,olb --runs 2 --out typed --paper-table --format csv
same "$(contenders)" "central mct,central olb,gridway"
same "$(column broker typed/runs.csv | cut -d' ' -f1-4)" "central central gridway gridway"

scenario "$gap$easy"'<param name="t" value="central,gridway"/>' '<broker name="grid" type="${t}"/>'
gridspan run s.xml --broker market --runs 2 --paper-table --format csv
same "$(contenders)" market

scenario "$gap$easy"'<param name="t" value="1,9"/>' '<broker name="each-${t}" interval="${t}"/><broker name="now"/>'
gridspan run s.xml --runs 2 --paper-table --format csv
same "$(contenders)" 'now,each-${t}'

# A total leaves out all that the horizon cuts off, so the best point has lost those jobs.
cat >cut.xml <<'XML'
<scenario horizon="100"><param name="mips" value="1,0.5"/>
  <resource price="1"><machine mips="${mips}"/></resource>
  <user><generate count="10" interarrival="10" length="9"/></user>
</scenario>
XML
gridspan run cut.xml --metric max:cost
holds out "the best point loses 50.0% of its jobs"

# A batch keeps its ranked metric when only its rows are left.
echo '<scenario><resource count="2"><machine/></resource><user><generate count="9" length="9"/></user></scenario>' >batch.xml
gridspan run batch.xml --scheduler mct,met --out batch
rm -r batch/run-*/
gridspan report batch
holds out "comes first with makespan"

sed 's/<user>/<user scheduler="olb">/' batch.xml >own.xml
gridspan run own.xml --format csv
same "$(column scheduler)" olb
gridspan run own.xml --scheduler min-min,heft
holds out "never asked"
