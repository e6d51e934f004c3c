// Statistics with a Gantt chart, and predictions set against what was measured.
import {downloadButton} from './actions.js';
import {get, getBlob, query} from './api.js';
import {gantt, scatter} from './charts.js';
import {card, count, counted, duration, h, moment, note, pairs, percent, percentChange, problem, row, show} from './dom.js';
import {filter} from './forms.js';
import {stateTiles} from './jobs.js';

const chart = () => h('div', {class: 'chart'});
const legend = () => row(['completed', 'running', 'failed', 'cancelled'].map(
  state => h('small', {class: `key ${state}`}, state)));

async function chooser(page, chosen, fallsBackToLatest) {
  const submissions = await get('submissions');
  const latest = fallsBackToLatest ? submissions[0]?.id : null;
  const submission = chosen === 'all' ? null : chosen ?? latest;
  const options = submissions.map(({id, name, jobs, submitted}) =>
    [id, `${id}: ${name}, ${counted(jobs, 'job')}, ${moment(submitted)}`]);
  if (submission && !submissions.some(({id}) => id === Number(submission)))
    options.push([submission, `Submission ${submission}`]);
  const control = filter('Submission', [['all', 'The latest jobs'], ...options], submission, id => `${page}/${id}`);
  return [row(control), submission];
}

// The clock matters only while a job runs.
async function loadHistory(submission) {
  const history = await get(`history${query({submission})}`);
  return history.jobs.some(job => job.state === 'running') ? history : {...history, now: null};
}

function measuredBars({jobs, summary: {first_submitted: origin}, now}) {
  return jobs.filter(job => job.started).map(job =>
    ({...job, start: job.started - origin, end: (job.finished ?? now) - origin}));
}

function plannedBars({jobs, summary: {first_submitted: origin}}) {
  return jobs.filter(job => job.planned_resource && (job.state === 'completed' || !job.finished)).map(job => ({
    id: job.id, state: 'planned', resource: job.planned_resource, resource_pes: job.planned_resource_pes,
    start: job.planned_finish - job.planned_time - origin, end: job.planned_finish - origin,
  }));
}

const warning = text => h('p', {class: 'message warning'}, text);

const leftOutNote = ({left_out: older}) =>
  older > 0 && warning(`Only the latest jobs are drawn. This leaves out ${counted(older, 'older job')}.`);

const lastEnd = bars => Math.max(0.001, ...bars.map(bar => bar.end));

function drawGantt(place, bars, end, label) {
  show(place, bars.length ? gantt(bars, end, place.clientWidth, label) : note('There is nothing to draw yet.'));
}

export async function statisticsPage(view) {
  const [control, submission] = await chooser('statistics', view.argument, false);
  const tiles = h('div'), remarks = h('div'), place = chart();
  show(view.root, h('h1', {}, 'Statistics'), tiles, card('Gantt chart', control, remarks, place, legend()));
  await Promise.all([
    view.live(() => get('statistics'), statistics => show(tiles,
      statistics.scheduler_failure && problem(`Jobs are waiting, because ${statistics.scheduler_failure}.`),
      stateTiles(statistics), pairs('tiles', {
        'Mean wait': duration(statistics.mean_wait),
        'Mean run time': duration(statistics.mean_run),
        'Deadline misses': count(statistics.deadline_misses),
      }))),
    view.live(() => loadHistory(submission), history => {
      const bars = measuredBars(history);
      show(remarks, leftOutNote(history));
      drawGantt(place, bars, lastEnd(bars), 'Jobs on their resources');
    }),
  ]);
}

function summaryTiles({jobs, completed, unfinished, predicted_makespan: predicted, ...summary}) {
  const measured = unfinished ? null : summary.measured_makespan;
  return pairs('tiles', {
    Completed: `${count(completed)}/${count(jobs)}`,
    'Predicted makespan': duration(predicted),
    'Measured makespan': duration(measured),
    Difference: measured && predicted ? percentChange(measured, predicted) : null,
    'Error in run times': percent(summary.time_error),
    'Deadline delay': duration(summary.deadline_delay),
  });
}

const replannedNote = ({replanned}) => replanned > 0 && warning(
  `${counted(replanned, 'job')} had to be placed again. The prediction and the plan below are those first made.`);

function endedBadlyNote({jobs, completed, unfinished}) {
  const ended = jobs - completed - unfinished;
  return ended > 0 && warning(
    `${counted(ended, 'job')} ended without completing. Jobs that were planned behind one still have its time in their prediction.`);
}

// The first download takes both files, so that they hold the same jobs, and tells `onSave` their name.
function exportLinks(history, submission, onSave) {
  if (!history.summary.completed) return note('No job has completed yet.');
  const name = history.export_name, endings = ['xml', history.is_matrix ? 'etc' : 'csv'];
  let contents;
  const file = (ending, place) => downloadButton(`${name}.${ending}`, `${name}.${ending}`, async () => {
    onSave(name);
    contents ??= await Promise.all(endings.map(each => getBlob(`history.${each}${query({submission, name})}`)));
    return contents[place];
  });
  return [
    h('p', {}, 'Save both files in one folder, and try other schedulers on the same jobs:'),
    h('pre', {class: 'wrapped'}, `gridspan run ${name}.xml --scheduler mct,min-min`),
    row(endings.map(file)),
  ];
}

export async function predictionsPage(view) {
  const [control, submission] = await chooser('predictions', view.argument, true);
  const tiles = h('div'), exported = h('div'), planned = chart(), measured = chart(), points = chart();
  const outdated = note();
  let savedName = null;
  show(view.root, h('h1', {}, 'Predicted and measured'), control, tiles,
    card('As planned', planned), card('As it ran', measured, legend()),
    h('div', {class: 'columns'}, card('Run time of each job', points), card('Export as a scenario', exported, outdated)));
  await view.live(() => loadHistory(submission), history => {
    const plan = plannedBars(history), outcome = measuredBars(history), end = lastEnd([...plan, ...outcome]);
    const times = outcome.filter(bar => bar.state === 'completed').map(bar => ({...bar, measured: bar.end - bar.start}));
    show(tiles, summaryTiles(history.summary), replannedNote(history.summary), endedBadlyNote(history.summary),
      leftOutNote(history));
    drawGantt(planned, plan, end, 'Jobs as planned');
    drawGantt(measured, outcome, end, 'Jobs as they ran');
    show(points, times.length ? scatter(times, points.clientWidth) : note('No job has completed yet.'));
    if (!savedName) show(exported, exportLinks(history, submission, name => { savedName = name; }));
    else if (savedName !== history.export_name) show(outdated, 'The jobs have moved on. Reload the page for a newer export.');
  });
}
