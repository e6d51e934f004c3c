// Runs after the page's own script, and leaves its outcome on the body. `JOB` is a line of the
// jobs.csv of run 1.
function expect(truth, what) {
  if (!truth) throw new Error(what);
}

const isShown = (element) => element.getClientRects().length > 0 && !element.closest("details:not([open])");
const shown = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
const press = (label) => shown("button").find((button) => button.textContent === label).click();
const middleOf = (element) => element.getBoundingClientRect().left + element.getBoundingClientRect().width / 2;

function enter(field, value, event) {
  field.value = value;
  field.dispatchEvent(event ?? new Event("change", { bubbles: true }));
}

function checkFirstScreen() {
  const [question, answer, figure, table] = [".question", ".answer", "main svg", "table"].map((selector) =>
    shown(selector)[0].getBoundingClientRect());
  expect(question.bottom <= answer.top && answer.bottom <= figure.top && figure.bottom <= table.top, "the answer comes first");
  expect(figure.bottom < 700, "the main figure is on the first screen");
  expect(shown("table").length === 1, "the other tables are folded");
}

function checkCurves() {
  const saved = shown("main svg")[0], panel = saved.closest(".panel");
  document.querySelector("main .chooser").open = true;
  enter(shown("main select")[0], 2);
  const heights = () => [...panel.querySelectorAll("circle")].map((dot) =>
    [+dot.getAttribute("cy"), +dot.textContent.split(": ").pop()]);
  const [[y0, v0], [y1, v1], [y2, v2]] = heights();
  expect(Math.abs((y2 - y0) / (y1 - y0) / (Math.log(v2 / v0) / Math.log(v1 / v0)) - 1) < 0.01, "the scale is logarithmic");
  const box = shown("main input")[0], before = heights().length;
  box.click();
  expect(heights().length === before / 2, "a curve is left out");
  expect(shown("main .hint")[0].textContent.endsWith("DIR --curve 'central mct' --scale log"), "the command is given");
  box.click();
  enter(shown("main select")[0], 0);
  expect(shown("main svg")[0] === saved, "the saved drawing comes back");
}

function checkTabs() {
  document.querySelectorAll("details").forEach((part) => (part.open = true));
  press("gap=4s");
  const first = shown(".plot");
  press("gap=1s");
  expect(first.length === 1 && shown(".plot").length === 1, "one schedule is in view");
  expect(shown(".plot")[0] !== first[0], "a tab shows another schedule");
}

function checkText() {
  expect(document.querySelector("h1").textContent === "<script>gallery<\/script>", "the title is text");
  expect(document.scripts.length === 2, "no script comes from a name");
  expect(shown(".names bdi")[0].textContent === "<b>cluster", "a row's name is text");
  for (const text of shown("svg text")) {
    const box = text.getBoundingClientRect(), figure = text.ownerSVGElement.getBoundingClientRect();
    expect(box.left >= figure.left - 1 && box.right <= figure.right + 1, `${text.textContent} fits`);
  }
}

// The last job on the cluster is far past the part of the schedule that the run saved.
function checkGantt() {
  press("gallery");
  const cells = JOB.split(",");
  const id = cells[0], start = +cells[9], duration = +cells[10], pe = parseInt(cells[15]); // the user's name has a comma
  const plot = shown(".plot")[0], details = shown(".details")[0];
  enter(shown("input[type=search]")[0], id, new KeyboardEvent("keydown", { key: "Enter" }));
  expect(details.textContent.startsWith(`Job ${id} of a "b", & </title>: `), "a search finds the job");
  expect(Math.abs(details.textContent.match(/started at (\S+) s/)[1] - start) < 1e-3, "its details are its own");
  enter(shown("input[type=search]")[0], "", new Event("input"));

  // A finger finds it where the ticks and its resource's name say that it is.
  press("Zoom in");
  const [a, b] = shown(".ticks span").map((tick) => ({ x: middleOf(tick), time: readTime(tick.textContent) }));
  const rows = shown(".names div")[0].getBoundingClientRect();
  const place = { pointerType: "touch", clientY: rows.top + (rows.height * (pe + 0.5)) / 8,
    clientX: a.x + ((b.x - a.x) * (start + duration / 2 - a.time)) / (b.time - a.time) };
  for (const kind of ["pointerdown", "pointerup", "pointerleave"]) plot.dispatchEvent(new PointerEvent(kind, place));
  plot.dispatchEvent(new PointerEvent("pointermove", { ...place, clientX: place.clientX - 300 }));
  expect(details.textContent.startsWith(`Job ${id} of`), "a touch pins the job");
  const canvas = plot.firstChild, box = canvas.getBoundingClientRect(), density = canvas.width / box.width;
  const pixel = canvas.getContext("2d").getImageData((place.clientX - box.left) * density, (place.clientY - box.top) * density, 1, 1);
  expect(pixel.data[3] > 100, "it is drawn there");

  const [from, until] = shown(".gantt input:not([type])");
  enter(from, "10min");
  enter(until, "00:20");
  expect(shown(".gantt .hint")[0].textContent.endsWith("--run 1 --window 600,1200"), "a window can be typed");
}

function checkPhone() {
  document.documentElement.style.width = "340px";
  expect(document.body.scrollWidth <= 340, "nothing is wider than a phone");
  const box = shown(".scroll:has(table)").find((each) => each.scrollWidth > each.clientWidth + 50);
  const cell = box.querySelector("td"), { left } = cell.getBoundingClientRect();
  box.scrollLeft = 50;
  expect(box.scrollLeft > 0 && Math.abs(cell.getBoundingClientRect().left - left) < 1, "a table keeps its first column");
}

function checkPaper() {
  document.querySelectorAll("details").forEach((part) => (part.open = false));
  dispatchEvent(new Event("beforeprint"));
  expect(!document.querySelector("body > details:not([open])"), "printing unfolds everything");
  expect(document.querySelectorAll(".plot").length === document.querySelectorAll(".gantt").length, "every schedule is made");
  for (const table of document.querySelectorAll(".on-screen")) {
    const headings = (selector) => [...new Set([...table.parentElement.querySelectorAll(selector)].map((cell) => cell.textContent))].join();
    expect(headings(".on-paper th") === headings(".on-screen th"), "a table that is cut keeps every column");
  }
}

try {
  [checkFirstScreen, checkCurves, checkTabs, checkText, checkGantt, checkPhone, checkPaper].forEach((check) => check());
  document.body.dataset.outcome = "passed";
} catch (error) {
  document.body.dataset.outcome = error.message;
}
