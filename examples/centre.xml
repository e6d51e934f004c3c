<!-- This replays a Slurm log. To replay your own, set "log", "machines" and "pes". -->
<scenario name="centre" metric="mean_bounded_slowdown"
          description="How much does waiting slow the jobs in a computing centre's log?">
  <param name="log" value="centre-jobs.txt"/>
  <param name="machines" value="50"/>
  <param name="pes" value="16"/>
  <param name="policy" value="easy"/>
  <resource name="cluster" policy="${policy}">
    <machine count="${machines}" pes="${pes}"/>
  </resource>
  <user name="log">
    <trace file="${log}"/>
  </user>
</scenario>
