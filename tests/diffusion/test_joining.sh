#!/usr/bin/env bash
# The summary's answer to whether joining pays, on a grid small enough to work out by hand.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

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
summary=$("$GRIDSPAN" run "$folder/s.xml" --columns all | tr -s '\n' ' ')
for finding in \
    'For users, by mean response: sometimes. The worst loss is 500%, for poor under central mct.' \
    'For owners, by utilisation: sometimes.' \
    'central mct 1/0/1 poor +500% 1/1/0'; do
    grep -qF "$finding" <<<"$summary" || { echo "$summary"; exit 1; }
done

# The scheduler refuses three of late's four jobs. The one that is left has a shorter response.
cat >"$folder/lossy.xml" <<END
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
summary=$("$GRIDSPAN" run "$folder/lossy.xml" --columns all | tr -s '\n' ' ')
for finding in \
    'by mean response: sometimes. The worst loss is 75.0% of the jobs, for late under shared.' \
    'shared 1/0/1 late -75.0% of the jobs'; do
    grep -qF "$finding" <<<"$summary" || { echo "$summary"; exit 1; }
done
