<!-- What FDWFQ itself adds. The brokers have the same 10 instances, and differ only in the weights
     of the three importance levels, so read loss_ratio_0 to loss_ratio_2.

     A deadline allows up to `slack` times the job's processing time. At the paper's 1.1, most
     losses are requests that get no offer in time, and never queue. `queue_drops` counts the rest.

     `static` has the weights that FDWFQ gives under heavy loss, whatever the loss is. -->
<!-- quick: duration=5min slack=10 load=1.2 -->
<scenario name="fdwfq" seed="1" baseline="wfq" subjects="fdwfq"
          description="With the same instances, do fuzzy queue weights protect important requests
                       better than fixed weights?"
          metrics="loss_ratio_2, loss_ratio_0, loss_ratio">
  <param name="slack" value="1.1,10"/>
  <param name="load" value="0.9,1.2,2"/>
  <param name="duration" value="20min"/>

  <resource name="site"><machine pes="10" mips="1"/></resource>
  <user name="client">
    <generate until="${duration}" interarrival="exponential(0.1s)" length="exponential(${load})"
              slack="uniform(1, ${slack})" priority="choice(0, 1, 2)"/>
  </user>

  <broker type="negotiation" name="round-robin" queue="round-robin" control="fixed"
          tolerance="1" attempts="1" lookahead="0"/>
  <broker type="negotiation" name="wfq" queue="wfq" control="fixed"
          tolerance="1" attempts="1" lookahead="0"/>
  <broker type="negotiation" name="fdwfq" queue="fdwfq" control="fixed"
          tolerance="1" attempts="1" lookahead="0"/>
  <broker type="negotiation" name="static" queue="fdwfq" control="fixed"
          tolerance="1" attempts="1" lookahead="0">
    <fdwfq>
      <rule if="importance is low" then="small"/>
      <rule if="importance is medium" then="medium"/>
      <rule if="importance is high" then="most"/>
    </fdwfq>
  </broker>
</scenario>
