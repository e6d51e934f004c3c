<!-- A survey sends twenty batches of images through one pipeline, each with a deadline. -->
<scenario name="workflow" seed="1" metrics="deadline_misses, deadline_delay, workflow_response"
          description="Does a pipeline of five tasks meet its deadlines on two small sites?">
  <resource name="fast"><machine pes="4" mips="2000"/></resource>
  <resource name="wide"><machine pes="8" mips="1000"/></resource>
  <user name="survey">
    <workflow count="20" interarrival="exponential(2min)" slack="2">
      <task id="split" length="20000" input="600MB"/>
      <task id="red" length="120000" parents="split=200MB"/>
      <task id="green" length="90000" parents="split=200MB"/>
      <task id="blue" length="150000" parents="split=200MB"/>
      <task id="merge" length="40000" pes="2" parents="red=50MB green=50MB blue=50MB" output="80MB"/>
    </workflow>
  </user>
</scenario>
