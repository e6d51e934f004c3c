<!-- What each part of the market adds: the auction, the monitoring, its steering and the control
     are switched off in turn. Taking short flows first is no part of the paper, and is given to
     each side alike.
     The grid is that of market.xml with a tenth of the machines and of each flow, and as many
     failures and false alarms, so that many replications are cheap. -->
<!-- quick: days=0.1 -->
<scenario name="market-parts" seed="1" baseline="market"
          subjects="no-auction, no-monitoring, no-control"
          description="Which part of the market brings its gains: the auction, the monitoring or the
                       control?"
          metrics="mean_wait, restarts, utilisation_spread, max_wait">
  <param name="days" value="30"/>
  <param name="work" value="3.13e6"/>
  <param name="mtbf" value="67d"/>
  <param name="gradual" value="0.7"/>
  <param name="false-alarm" value="67d"/>
  <param name="checkpoint-cost" value="1min"/>

  <resource name="cluster-1">
    <machine count="56" pes="20" mips="1000" kind="plain">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="14" pes="20" mips="1500" kind="accelerated">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>
  <resource name="cluster-2">
    <machine count="59" pes="20" mips="1200" kind="disk">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="6" pes="20" mips="1500" kind="disk">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>
  <resource name="cluster-3">
    <machine count="48" pes="20" mips="1100" kind="plain">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="12" pes="20" mips="1500" kind="accelerated">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>
  <resource name="cluster-4">
    <machine count="49" pes="20" mips="1400" kind="plain">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="6" pes="20" mips="1500" kind="accelerated">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>
  <resource name="cluster-5">
    <machine count="45" pes="20" mips="1000" kind="disk">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="5" pes="20" mips="1500" kind="disk">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>
  <resource name="cluster-6">
    <machine count="40" pes="20" mips="1300" kind="plain">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="10" pes="20" mips="1500" kind="accelerated">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>
  <resource name="cluster-7">
    <machine count="31" pes="20" mips="1400" kind="plain">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="14" pes="20" mips="1500" kind="accelerated">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>
  <resource name="cluster-8">
    <machine count="36" pes="20" mips="1100" kind="disk">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="4" pes="20" mips="1500" kind="disk">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>
  <resource name="cluster-9">
    <machine count="28" pes="20" mips="1400" kind="plain">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="7" pes="20" mips="1500" kind="accelerated">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>
  <resource name="cluster-10">
    <machine count="27" pes="20" mips="1400" kind="disk">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
    <machine count="3" pes="20" mips="1500" kind="disk">
      <failures uptime="exponential(${mtbf})" downtime="exponential(4h)" gradual="${gradual}"
                decline="uniform(10min, 3h)" false-alarm="exponential(${false-alarm})"/>
    </machine>
  </resource>

  <user name="sweep" count="176" checkpoint="30min">
    <generate until="${days}d" interarrival="exponential(59861s)" daily="1 2 3 2"
              members="uniform(100, 1000)" length="exponential(${work})"
              estimate-factor="uniform(1, 2)" priority="choice(0: 0.8, 1: 0.2)"/>
  </user>
  <user name="fragile" count="60" tries="1">
    <generate until="${days}d" interarrival="exponential(59861s)" daily="1 2 3 2"
              members="uniform(100, 1000)" length="exponential(${work})"
              estimate-factor="uniform(1, 2)" priority="choice(0: 0.8, 1: 0.2)"/>
  </user>
  <user name="genome" count="45" checkpoint="30min" prefers="disk" penalty="1.4">
    <generate until="${days}d" interarrival="exponential(59861s)" daily="1 2 3 2"
              members="uniform(100, 1000)" length="exponential(${work})"
              estimate-factor="uniform(1, 2)" priority="choice(0: 0.8, 1: 0.2)"/>
  </user>
  <user name="parallel" count="9" checkpoint="30min">
    <generate until="${days}d" interarrival="exponential(59861s)" daily="1 2 3 2"
              pes="uniform(100, 1000)" length="exponential(${work})"
              estimate-factor="uniform(1, 2)" priority="choice(0: 0.8, 1: 0.2)"/>
  </user>
  <user name="local" count="10" checkpoint="30min" home="cluster" local="true">
    <generate until="${days}d" interarrival="exponential(59861s)" daily="1 2 3 2"
              members="uniform(100, 1000)" length="exponential(${work})"
              estimate-factor="uniform(1, 2)" priority="choice(0: 0.8, 1: 0.2)"/>
  </user>

  <broker type="gridway" patience="1000d"/>
  <broker type="gridway" name="gridway-by-arrival" patience="1000d" fair-share="false"/>
  <broker type="gridway" name="gridway-strict" fair-share="false"/>
  <broker type="gridway" name="gridway-short-first" patience="1000d" fair-share="false"
          short-first="4"/>
  <broker type="market" checkpoint-cost="${checkpoint-cost}">
    <community name="east" members="cluster-1 cluster-2 cluster-3 cluster-4"/>
    <community name="west" members="cluster-5 cluster-6 cluster-7 cluster-8"/>
    <community name="traders" members="cluster-9 cluster-10" conduct="compete"/>
    <rule name="declining" reading="health" of="trend" window="1h" below="-0.25" action="drain"/>
    <rule name="poor health" reading="health" window="10min" below="0.75" action="drain"/>
    <rule name="failing" reading="health" window="10min" below="0.5" action="checkpoint"/>
    <rule name="slow jobs" reading="progress" window="15min" below="0.85" action="steer" hold="7d"/>
    <criterion indicator="mean_wait"/>
    <criterion indicator="max_wait" max="86400"/>
    <criterion indicator="utilisation_spread"/>
  </broker>
  <broker type="market" name="no-auction" auction="false" checkpoint-cost="${checkpoint-cost}">
    <community name="east" members="cluster-1 cluster-2 cluster-3 cluster-4"/>
    <community name="west" members="cluster-5 cluster-6 cluster-7 cluster-8"/>
    <community name="traders" members="cluster-9 cluster-10" conduct="compete"/>
    <rule name="declining" reading="health" of="trend" window="1h" below="-0.25" action="drain"/>
    <rule name="poor health" reading="health" window="10min" below="0.75" action="drain"/>
    <rule name="failing" reading="health" window="10min" below="0.5" action="checkpoint"/>
    <rule name="slow jobs" reading="progress" window="15min" below="0.85" action="steer" hold="7d"/>
    <criterion indicator="mean_wait"/>
    <criterion indicator="max_wait" max="86400"/>
    <criterion indicator="utilisation_spread"/>
  </broker>
  <broker type="market" name="no-monitoring" monitoring="false" checkpoint-cost="${checkpoint-cost}">
    <community name="east" members="cluster-1 cluster-2 cluster-3 cluster-4"/>
    <community name="west" members="cluster-5 cluster-6 cluster-7 cluster-8"/>
    <community name="traders" members="cluster-9 cluster-10" conduct="compete"/>
    <rule name="declining" reading="health" of="trend" window="1h" below="-0.25" action="drain"/>
    <rule name="poor health" reading="health" window="10min" below="0.75" action="drain"/>
    <rule name="failing" reading="health" window="10min" below="0.5" action="checkpoint"/>
    <rule name="slow jobs" reading="progress" window="15min" below="0.85" action="steer" hold="7d"/>
    <criterion indicator="mean_wait"/>
    <criterion indicator="max_wait" max="86400"/>
    <criterion indicator="utilisation_spread"/>
  </broker>
  <broker type="market" name="no-steering" checkpoint-cost="${checkpoint-cost}">
    <community name="east" members="cluster-1 cluster-2 cluster-3 cluster-4"/>
    <community name="west" members="cluster-5 cluster-6 cluster-7 cluster-8"/>
    <community name="traders" members="cluster-9 cluster-10" conduct="compete"/>
    <rule name="declining" reading="health" of="trend" window="1h" below="-0.25" action="drain"/>
    <rule name="poor health" reading="health" window="10min" below="0.75" action="drain"/>
    <rule name="failing" reading="health" window="10min" below="0.5" action="checkpoint"/>
    <criterion indicator="mean_wait"/>
    <criterion indicator="max_wait" max="86400"/>
    <criterion indicator="utilisation_spread"/>
  </broker>
  <broker type="market" name="no-control" control="false" checkpoint-cost="${checkpoint-cost}">
    <community name="east" members="cluster-1 cluster-2 cluster-3 cluster-4"/>
    <community name="west" members="cluster-5 cluster-6 cluster-7 cluster-8"/>
    <community name="traders" members="cluster-9 cluster-10" conduct="compete"/>
    <rule name="declining" reading="health" of="trend" window="1h" below="-0.25" action="drain"/>
    <rule name="poor health" reading="health" window="10min" below="0.75" action="drain"/>
    <rule name="failing" reading="health" window="10min" below="0.5" action="checkpoint"/>
    <rule name="slow jobs" reading="progress" window="15min" below="0.85" action="steer" hold="7d"/>
    <criterion indicator="mean_wait"/>
    <criterion indicator="max_wait" max="86400"/>
    <criterion indicator="utilisation_spread"/>
  </broker>
  <broker type="market" name="market-short-first" short-first="4" checkpoint-cost="${checkpoint-cost}">
    <community name="east" members="cluster-1 cluster-2 cluster-3 cluster-4"/>
    <community name="west" members="cluster-5 cluster-6 cluster-7 cluster-8"/>
    <community name="traders" members="cluster-9 cluster-10" conduct="compete"/>
    <rule name="declining" reading="health" of="trend" window="1h" below="-0.25" action="drain"/>
    <rule name="poor health" reading="health" window="10min" below="0.75" action="drain"/>
    <rule name="failing" reading="health" window="10min" below="0.5" action="checkpoint"/>
    <rule name="slow jobs" reading="progress" window="15min" below="0.85" action="steer" hold="7d"/>
    <criterion indicator="mean_wait"/>
    <criterion indicator="max_wait" max="86400"/>
    <criterion indicator="utilisation_spread"/>
  </broker>
  <broker type="market" name="no-auction-short-first" auction="false" short-first="4"
          checkpoint-cost="${checkpoint-cost}">
    <community name="east" members="cluster-1 cluster-2 cluster-3 cluster-4"/>
    <community name="west" members="cluster-5 cluster-6 cluster-7 cluster-8"/>
    <community name="traders" members="cluster-9 cluster-10" conduct="compete"/>
    <rule name="declining" reading="health" of="trend" window="1h" below="-0.25" action="drain"/>
    <rule name="poor health" reading="health" window="10min" below="0.75" action="drain"/>
    <rule name="failing" reading="health" window="10min" below="0.5" action="checkpoint"/>
    <rule name="slow jobs" reading="progress" window="15min" below="0.85" action="steer" hold="7d"/>
    <criterion indicator="mean_wait"/>
    <criterion indicator="max_wait" max="86400"/>
    <criterion indicator="utilisation_spread"/>
  </broker>
</scenario>
