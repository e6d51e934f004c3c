<!-- Drawn graphs run on four machines around one switch, first with links that each transfer has to
     itself, as the schedulers assume. -->
<!-- quick: tasks=8 graphs=2 -->
<scenario name="task-graphs" seed="1" baseline="mct" subjects="heft, graph-search"
          description="Do the gains of a plan survive when transfers compete?">
  <param name="shared" value="false, true"/>
  <param name="ccr" value="2"/>
  <param name="tasks" value="30"/>
  <param name="graphs" value="5"/>
  <network bandwidth="100MB/s" shared="${shared}">
    <star name="node" count="4"/>
  </network>
  <resource name="node" count="4"><machine pes="1" mips="1000"/></resource>
  <user name="lab" node="hub">
    <task-graph family="layered" tasks="${tasks}" ccr="${ccr}" heterogeneity="0.5"
                bandwidth="100MB/s" count="${graphs}" interarrival="2h"/>
  </user>
  <broker scheduler="mct"/>
  <broker scheduler="heft"/>
  <broker scheduler="peft"/>
  <broker scheduler="graph-search"/>
</scenario>
