
const MAX_LISTED_FAILURE_COUNT = 200;

const renderSection = (title, ...content) => createHtmlElement("section", {}, createHtmlElement("h2", {}, title), ...content);
const renderNote = text => createHtmlElement("p", {class: "soft"}, text);
const renderTable = (headings, rows) => createHtmlElement("div", {class: "scroll"}, createHtmlElement("table", {},
  createHtmlElement("tr", {}, headings.map(heading => createHtmlElement("th", {}, heading))),
  rows.map(row => createHtmlElement("tr", {}, row.map(cell => createHtmlElement("td", {}, String(cell)))))));

// The history has every stage and its inputs. The status has the live counts, but may omit stages.
function collectStages({status, history}) {
  const attempts = groupBy(history?.tasks ?? [], attempt => attempt.stage);
  const stages = new Map();
  for (const stage of history?.stages ?? []) {
    const stageAttempts = attempts.get(stage.id) ?? [];
    const successfulAttempts = stageAttempts.filter(attempt => attempt.ending === "Won").sort((a, b) => a.task - b.task);
    stages.set(stage.id, {...stage, successfulAttempts, tasks: stage.taskCount, retries: stageAttempts.length - new Set(stageAttempts.map(attempt => attempt.task)).size,
      rows: sum(successfulAttempts.map(attempt => attempt.rowsWritten)), bytes: sum(successfulAttempts.map(attempt => attempt.bytesWritten))});
  }
  for (const stage of status.stages ?? []) {
    stages.set(stage.id, {inputs: [], partitions: [], successfulAttempts: [], ...stages.get(stage.id), ...stage});
  }
  return [...stages.values()].sort((a, b) => a.id - b.id);
}

function renderSummary({name, sql, status, history}, stages) {
  const attempts = history?.tasks ?? [];
  const successfulAttempts = attempts.filter(attempt => attempt.ending === "Won");
  const first = attempts.reduce((earliest, attempt) => Math.min(earliest, attempt.startMillis), Infinity);
  const facts = [
    status.startTime && ["started", status.startTime.replace("T", " ").replace("Z", " UTC")],
    attempts.length && ["first task to last", formatDuration(findMax(attempts.map(attempt => attempt.endMillis)) - first)],
    ["stages", formatCount(stages.length)],
    ["tasks", formatCount(sum(stages.map(stage => stage.tasks)))],
    ["retries", formatCount(sum(stages.map(stage => stage.retries)))],
    history && ["read from tables", formatByteSize(sum(successfulAttempts.map(attempt => attempt.tableBytes)))],
    history && ["shuffled", formatByteSize(sum(stages.filter(stage => !stage.writesResult).map(stage => stage.bytes)))],
    status.result && ["result rows", formatCount(status.result.rows)],
  ].filter(Boolean);
  return [
    createHtmlElement("h1", {}, name, createHtmlElement("span", {class: `phase ${status.phase}`}, [status.phase, status.reason].filter(Boolean).join(": "))),
    status.message && (status.phase === "Failed" ? createHtmlElement("pre", {class: "text error"}, status.message) : renderNote(status.message)),
    createHtmlElement("div", {class: "facts"}, facts.map(([label, value]) => createHtmlElement("div", {class: "soft"}, createHtmlElement("b", {style: "color:var(--ink)"}, value), label))),
    createHtmlElement("details", sql.length < 2000 ? {open: ""} : {}, createHtmlElement("summary", {}, "SQL"), createHtmlElement("pre", {class: "text"}, sql.trim())),
  ];
}

// An input with one partition is a broadcast or a gather, and has nothing to coalesce or split.
function renderPartitionSizes(stages) {
  const byId = new Map(stages.map(stage => [stage.id, stage]));
  return stages.flatMap(stage => {
    const inputs = stage.inputs.map(id => byId.get(id)).filter(input => input?.partitions?.length > 1);
    if (!inputs.length || !stage.successfulAttempts.length) return [];
    const before = Array.from({length: findMax(inputs.map(input => input.partitions.length))},
      (_, index) => sum(inputs.map(input => input.partitions[index]?.storedBytes ?? 0)));
    const after = stage.successfulAttempts.map(attempt => attempt.shuffleBytesRead);
    const scale = Math.max(1, findMax(before), findMax(after));
    const writers = `stage${inputs.length > 1 ? "s" : ""} ${inputs.map(input => input.id).join(" and ")}`;
    return createHtmlElement("div", {class: "pair"},
      renderSizeChart(`Before: as ${writers} wrote them`, before, scale, "partition", "#9aa5b1"),
      renderSizeChart(`After: as the tasks of stage ${stage.id} read them`, after, scale, "task", getStageColor(stage.id)));
  });
}

function renderPlans({status, plans: {before, after}}) {
  const renderPlan = (title, lines, change, mark) => createHtmlElement("div", {}, createHtmlElement("h3", {}, title), createHtmlElement("pre", {}, lines.map(line =>
    createHtmlElement("div", line.changed ? {class: change} : {}, `${line.changed ? mark : " "} ${line.text}`))));
  return createHtmlElement("div", {class: "plans"},
    renderPlan("Initial plan", before, "removed", "-"),
    after.length && renderPlan(status.phase === "Succeeded" ? "Final plan" : "Plan so far", after, "added", "+"));
}

function renderFailures(attempts) {
  const failed = attempts.filter(attempt => attempt.ending === "Failed");
  return failed.length && renderSection("Failed attempts",
    failed.length > MAX_LISTED_FAILURE_COUNT && renderNote(`The last ${MAX_LISTED_FAILURE_COUNT} of ${formatCount(failed.length)}.`),
    renderTable(["Stage", "Task", "Attempt", "Executor", "After", "Error"], failed.slice(-MAX_LISTED_FAILURE_COUNT).map(attempt =>
      [attempt.stage, attempt.task, attempt.attempt, attempt.executor, formatDuration(attempt.endMillis - attempt.startMillis), attempt.error ?? ""])));
}

function renderReport(query) {
  const stages = collectStages(query);
  const attempts = query.history?.tasks ?? [];
  const sizes = renderPartitionSizes(stages);
  const planned = query.plans.before.length > 0;
  return createHtmlElement("article", {},
    renderSummary(query, stages),
    stages.length && renderSection("Stages", createHtmlElement("div", {class: "scroll"}, renderStageGraph(stages, query.decisions))),
    planned && renderSection("Decisions", query.decisions.length
      ? renderTable(["Rule", "Stage", "What changed, and why"], query.decisions.map(({rule, stage, message}) => [rule, stage || "", message]))
      : renderNote("No rule has changed the plan.")),
    sizes.length && renderSection("Partition sizes", sizes),
    planned && renderSection("Timeline", attempts.length
      ? renderTimeline(attempts)
      : renderNote(query.history ? "No task has ended yet." : "The query's history in shuffle storage was not read.")),
    renderFailures(attempts),
    planned && renderSection("Plans", renderPlans(query)));
}

const queries = JSON.parse(document.getElementById("data").textContent);
document.title = `${queries.map(query => query.name).join(", ")} - Adaptive Query`;
document.body.append(...queries.map(renderReport));
