# Between two agents, every message crosses the tree's one link. One with no route is never sent.
source "$(dirname "$0")/../command/common.bash"

for outage in '' '<down from="0"/>'; do
    cat >s.xml <<XML
<scenario>
  <network latency="0.01"><node name="a"/><node name="b"/><link from="a" to="b">$outage</link></network>
  <resource name="a"><machine mips="1"/></resource>
  <resource name="b"><machine mips="1"/></resource>
  <user home="b"><generate count="100" interarrival="2" length="10"/></user>
  <broker type="hierarchy"/>
</scenario>
XML
    rm -rf tree
    gridspan run s.xml --out tree --format csv
    same "$(tail -1 tree/report-figures/run-1-utilisation-tree.csv)" "a,,,b,$(column messages)"
done
