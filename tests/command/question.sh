# A study's description, baseline and metrics, and the options that choose its contenders.
source "$(dirname "$0")/common.bash"

saved() { python3 -c 'import json, sys; print(json.load(open(sys.argv[1])).get(sys.argv[2]))' \
    "$1/experiment.json" "$2"; }

cat >asks.xml <<'END'
<!-- Two lines
     come first. -->
<scenario baseline="mct" metrics="max:auctions, mean_wait" description="Does a market
          pay?">
  <resource name="s" count="2"><machine pes="2"/></resource>
  <user name="u" home="s-1"><generate count="30" interarrival="1s" length="3000"/></user>
  <broker scheduler="mct"/>
  <broker type="market" name="auction"/>
  <broker type="local"/>
</scenario>
END
gridspan run asks.xml --out results
same "$(saved results description)" "Does a market pay?"
same "$(saved results baseline) $(saved results metric)" "mct max:auctions"
same "$(saved results metrics)" "['max:auctions', 'mean_wait']"

# Another question keeps the runs, and another model does not.
sed 's/Does a/Will a/; s/"mct" metrics="max:auctions,/"local" metrics="/' asks.xml >reworded.xml
gridspan run reworded.xml --out results
holds err "3 of the runs were in results already"
same "$(saved results description) $(saved results metric)" "Will a market pay? mean_wait"
gridspan run asks.xml --out results --description Why? --baseline auction --metric auctions
same "$(saved results description) $(saved results baseline)" "Why? auction"
same "$(saved results metric)" max:auctions
sed 's/3000/4000/' asks.xml >longer.xml
refuses "another experiment" run longer.xml --out results

sed 's/baseline="mct"/baseline="locl"/' asks.xml >typo.xml
refuses "typo.xml:3: <scenario> unknown baseline 'locl'; did you mean 'local'" check typo.xml
refuses "unknown baseline 'locl'" run typo.xml --scheduler olb
sed 's/mean_wait/mean_wiat/' asks.xml >typo.xml
refuses "typo.xml:3: <scenario> unknown metric 'mean_wiat'; did you mean 'mean_wait'" run typo.xml
refuses "unknown baseline 'olb'" run asks.xml --baseline olb
refuses "unknown baseline 'olb'" report results --baseline olb
refuses "unknown baseline 'olb'" compare two.etc --scheduler mct,met --baseline olb
gridspan report results --baseline "central mct"
gridspan compare two.etc --scheduler mct,kpb:percent=50 --baseline kpb
gridspan run small.xml --set policy=easy,time-shared --baseline easy
gridspan run asks.xml --scheduler olb --out without
same "$(saved without baseline)" None

# The answer is about the subjects, whoever wins.
sed 's/baseline="mct"/& subjects="local, auction"/' asks.xml >about.xml
gridspan run about.xml --out about --metric mean_wait
same "$(saved about subjects)" "['local', 'auction']"
gridspan report about --format markdown
holds out "Against central mct, local raises mean wait from 0 s to 7 s. auction makes no"
gridspan run about.xml --broker auction,local --metric mean_wait --format markdown
holds out "Against local, auction "
sed 's/local, auction/mct/' about.xml >typo.xml
refuses "typo.xml:3: <scenario> 'mct' is both a subject and the baseline" check typo.xml
sed 's/local, auction/local, action/' about.xml >typo.xml
refuses "typo.xml:3: <scenario> unknown subject 'action'; did you mean 'auction'" check typo.xml

# --broker picks by name or by scheduler, and adds types.
gridspan run asks.xml --format csv
without_seconds out >all.csv
gridspan run asks.xml --broker local,mct --out picked --format csv
same "$(column broker) $(saved picked metric)" "local central mean_wait"
same "$(column makespan)" "$(column makespan all.csv | awk '{ print $3, $1 }')"
gridspan run asks.xml --broker 'auction, Our tree=hierarchy:fanout=2, central:interval=5s' --format csv
same "$(column broker | tr -d '"')" "auction Our tree central:interval=5s"
gridspan run asks.xml --broker 'central:interval=${i}' --scheduler 'K=kpb:percent=${k}' \
    --set i=5s --set k=50,100 --format csv
same "$(column scheduler) $(column k)" "K K 50 100"
swept=$(column mean_wait)
gridspan run asks.xml --broker central:interval=5s --scheduler kpb:percent=50,mct --format csv
same "$(column mean_wait)" "$swept"
refuses "another experiment" run asks.xml --broker local,mct:interval=5s --out picked
refuses "unknown broker 'auctoin'; did you mean 'auction'" run asks.xml --broker auctoin
refuses "That is in the broker 'Tree'" run asks.xml --broker local,Tree=hierarchy:fanot=2
refuses "asks.xml:8: <broker> unknown attribute 'x'" run asks.xml --broker auction:x=2
gridspan run small.xml --broker Mine=central
holds out Mine
refuses "the check of the broker 'local'" check small.xml --broker central,local
same "$(grep -o small.xml err | wc -l)" 1
refuses "unknown parameter 'k'" run asks.xml --set k=1
gridspan run small.xml --set policy=Backfill=easy,Strict=space-shared --baseline Strict
holds out Backfill Strict

# A display name does not hide a change from a folder.
gridspan compare two.etc --scheduler A=mct,B=met --out named --format csv
same "$(column scheduler)" "A B"
refuses "another experiment" compare two.etc --scheduler A=olb,B=met --out named
gridspan run asks.xml --scheduler A=mct --out named --force
refuses "another experiment" run asks.xml --scheduler A=olb --out named

# A sweep and a common budget give what the items do when they are written out.
gridspan generate etc --class u_i_hihi --shape 40x5
mv out forty.etc
gridspan compare forty.etc --scheduler 'sa,kpb:percent=${k},GA=ga:population=${k}' --set k=20,60 \
    --evaluations 3000 --bound quick --out swept --format csv
same "$(column scheduler)" "sa kpb:percent=20 kpb:percent=60 GA:k=20 GA:k=60"
same "$(column k)" " 20 60 20 60"
mv out swept.csv
gridspan compare forty.etc --bound quick --format csv --scheduler sa:evaluations=3000,kpb:percent=20 \
    --scheduler kpb:percent=60,ga:population=20:evaluations=3000,ga:population=60:evaluations=3000
same "$(column makespan) $(column work)" "$(column makespan swept.csv) $(column work swept.csv)"
holds swept/report.html "Gap to the bound against k" "does not use k is a level line"
rm -r swept/run-2
gridspan report swept --format csv
same "$(column k)" " 20 60 20 60"
refuses "--evaluations would change nothing" compare two.etc --scheduler mct --evaluations 9
refuses "no scheduler uses the parameter 'k'" compare two.etc --scheduler kpb:percent= --set k=1,2
refuses "--set k=10,20" compare two.etc --scheduler 'kpb:percent=${k}'
refuses "the limit is 1000" compare two.etc --scheduler 'ga:population=${a}:evaluations=${b}' \
    --set "a=$(seq -s, 2 100)" --set "b=$(seq -s, 100)"

# Loads of 6, 2 and 0; and a chain that waits 1 for its data, so that its machines end at 2 and 6.
printf '3 3\n4 9 9\n2 9 9\n9 2 9\n' >three.etc
echo 0 0 1 >schedule.txt
gridspan verify three.etc schedule.txt --format csv
same "$(column imbalance) $(column utilisation | cut -c-6)" "2.25 0.4444"
echo 'digraph { a [size=2]; b [size=3]; a -> b [size=1] }' >chain.dot
printf 'task,machine,start\na,0,0\nb,1,3\n' >schedule.csv
gridspan verify chain.dot schedule.csv --machines 2 --format csv
same "$(column imbalance) $(column utilisation | cut -c-6)" "1 0.4166"
gridspan compare three.etc --scheduler met,olb --metric imbalance
