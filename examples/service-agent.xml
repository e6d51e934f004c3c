<!-- The experiment of the MAAG paper: one service agent, and the share of requests that miss their
     hard deadlines as the arrival rate grows. A deadline allows up to a tenth more than the job's
     processing time, whose mean is `size` seconds.

     The paper compares its fuzzy agent with WFQ and round-robin on 10 instances. The fuzzy agent
     may create more, so read instance_hours beside loss_ratio. `wfq-matched` has as many instances
     as the fuzzy agent has on average. -->
<!-- quick: duration=60s rate=1,4 size=6 -->
<scenario name="service-agent" seed="1" baseline="wfq-10" subjects="fuzzy"
          description="Does the fuzzy service agent lose fewer requests than the paper's pool of 10
                       instances, and with how many instances?"
          metrics="loss_ratio, mean_instances">
  <param name="size" value="2.5,6,9"/>
  <param name="rate" value="1,2,3,4,5,6"/>
  <param name="duration" value="1h"/>

  <resource name="site"><machine count="16" pes="8" mips="1"/></resource>
  <!-- Each client sends one request a second. -->
  <user name="client" count="${rate}">
    <generate until="${duration}" interarrival="exponential(1s)" length="exponential(${size})"
              slack="uniform(1, 1.1)" priority="choice(0, 1, 2)"/>
  </user>

  <broker type="negotiation" name="fuzzy" queue="fdwfq" control="igscda" growth="review"
          instances="10" start-up="1s" tolerance="1" attempts="1" lookahead="0"/>
  <broker type="negotiation" name="wfq-matched" queue="wfq" control="matched" growth="review"
          instances="10" start-up="1s" tolerance="1" attempts="1" lookahead="0"/>
  <broker type="negotiation" name="wfq-10" queue="wfq" control="fixed"
          instances="10" tolerance="1" attempts="1" lookahead="0"/>
  <broker type="negotiation" name="round-robin-10" queue="round-robin" control="fixed"
          instances="10" tolerance="1" attempts="1" lookahead="0"/>
</scenario>
