# By Little's law, the area under "Where jobs wait" is the sum of the jobs' waits. The queues form
# and clear between the market's samples.
source "$(dirname "$0")/../command/common.bash"

area() {
    awk -F, -v name="$1" '$1 == name { sum += level * ($2 - time); time = $2; level = $3 }
        END { printf "%.0f", sum }' "$2/report-figures/run-1-waiting.csv"
}

for case in 'broker:for sale:taken by a cluster' 'resources:taken by a cluster:for sale'; do
    IFS=: read -r place full empty <<<"$case"
    cat >s.xml <<XML
<scenario>
  <resource><machine pes="1" mips="1000"/></resource>
  <user><generate count="100" start="10" interarrival="300" burst="20" length="10000"/></user>
  <broker type="market" wait-at="$place"/>
</scenario>
XML
    gridspan run s.xml --out "$place"
    # Each of 5 bursts waits for 0 + 10 + ... + 190 s.
    same "$(area "$full" "$place")" 9500
    same "$(area "$empty" "$place")" 0
done
