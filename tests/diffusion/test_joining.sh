#!/usr/bin/env bash
# The summary's answer to whether joining pays, on a grid small enough to work out by hand.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# finds FINDING [OPTION...], in the summary of s.xml.
finds() {
    local summary
    summary=$("$GRIDSPAN" run "$folder/s.xml" --columns all "${@:2}" | tr -s '\n' ' ')
    grep -qF "$1" <<<"$summary" || { echo "$summary"; exit 1; }
}

# Alone, rich ends at 100 and 200, and poor runs from 50 to 60. Joined, rich ends twice at 100, and
# poor waits until then. Resource a is always busy, and b is busier when joined.
cat >"$folder/s.xml" <<END
<scenario>
  <resource name="a"><machine/></resource><resource name="b"><machine/></resource>
  <user name="rich" home="a"><generate count="2" length="100000"/></user>
  <user name="poor" home="b"><generate start="50" length="10000"/></user>
  <broker type="local"/><broker type="central"/>
</scenario>
END
finds 'For users, by mean response: sometimes. The worst loss is 500%, for poor under central mct.'
finds 'For owners, by utilisation: sometimes.'
finds 'central mct 1/0/1 poor +500% 1/1/0'

# The scheduler refuses three of late's four jobs. The one that is left has a shorter response.
cat >"$folder/s.xml" <<END
<scenario>
  <resource name="a"><machine/></resource><resource name="b"><machine/></resource>
  <user name="early" home="a"><generate count="10" length="100000"/></user>
  <user name="late" home="b">
    <generate count="3" start="10" length="100000" slack="3"/>
    <generate start="2000" length="100000"/>
  </user>
  <broker type="local"/><broker type="central" name="shared" scheduler="cost-time"/>
</scenario>
END
finds 'by mean response: sometimes. The worst loss is 75.0% of the jobs, for late under shared.'
finds 'shared 1/0/1 late -75.0% of the jobs'

# Every replication loses jobs on the grid, though in numbers too unlike for the interval.
cat >"$folder/s.xml" <<END
<scenario>
  <resource name="home"><machine pes="4"/></resource>
  <resource name="flaky">
    <machine pes="16" mips="4000"/><failures uptime="exponential(500)" downtime="10"/>
  </resource>
  <user name="u" home="home" tries="1">
    <generate count="100" interarrival="exponential(20)" length="exponential(500000)"/>
  </user>
  <broker type="local"/><broker type="central"/>
</scenario>
END
finds 'For users, by mean response: no.' --runs 3 --seed 4

# The first long job starts at once, and the stream of shorter ones starves the other four.
cat >"$folder/s.xml" <<END
<scenario horizon="10000">
  <resource name="home"><machine pes="10"/></resource>
  <resource name="fast" policy="easy:order=sjf"><machine mips="10000"/></resource>
  <user name="u" home="home">
    <generate count="5" start="1" length="2e5"/>
    <generate until="10000" interarrival="10" length="1e5"/>
  </user>
  <broker type="local"/><broker type="central" scheduler="met"/>
</scenario>
END
finds 'For users, by mean response: no. The worst loss is 0.4% of the jobs'
sed -i 's/<scenario /&warm-up="500" /' "$folder/s.xml"
finds 'For users, by mean response: no. The worst loss is 0.4% of the jobs'

# With one resource, no broker can do better than staying at home, whatever backfilling gains.
cat >"$folder/s.xml" <<'END'
<scenario>
  <param name="policy" value="space-shared,easy"/>
  <resource name="home" policy="${policy}"><machine pes="8"/></resource>
  <user name="u" home="home">
    <generate count="200" interarrival="exponential(60)" length="exponential(1e5)" pes="uniform(1, 8)"/>
  </user>
  <broker type="local"/><broker type="central"/>
</scenario>
END
finds 'For users, by mean response: no. For owners, by utilisation: no.'

# The home is too small for any job at two of the points.
cat >"$folder/s.xml" <<'END'
<scenario>
  <param name="pes" value="2,4,8"/>
  <resource name="home"><machine pes="${pes}"/></resource><resource><machine pes="8"/></resource>
  <user name="u" home="home"><generate length="1e5" pes="8"/></user>
  <broker type="local"/><broker type="central"/>
</scenario>
END
finds 'For users, by mean response: mostly.'
