
const OUTCOME_COLORS = {Failed: "#c92a2a", Cancelled: "#cbd2d9"};

function describeAttempt(attempt) {
  return [
    `${getStageName(attempt.stage)}, task ${attempt.task}, attempt ${attempt.attempt} on ${attempt.executor}`,
    `${attempt.ending} after ${formatDuration(attempt.endMillis - attempt.startMillis)}`,
    attempt.ending === "Won" && `read ${formatByteSize(attempt.tableBytes + attempt.shuffleBytesRead)}, wrote ${formatCountWithNoun(attempt.rowsWritten, "row")}`,
    attempt.error?.slice(0, 600),
  ].filter(Boolean).join("\n");
}

// An executor prefetches one task's input while it runs another, so it needs one lane for each concurrent task.
function assignLanes(attempts) {
  const lanes = [];
  const byStart = [...attempts].sort((a, b) => a.startMillis - b.startMillis);
  for (const [executor, executorAttempts] of groupBy(byStart, attempt => attempt.executor)) {
    const executorLanes = [];
    for (const attempt of executorAttempts) {
      const freeLane = executorLanes.find(lane => lane.attempts.at(-1).endMillis <= attempt.startMillis);
      if (freeLane) freeLane.attempts.push(attempt);
      else executorLanes.push({label: executorLanes.length ? "" : executor, attempts: [attempt]});
    }
    lanes.push(...executorLanes);
  }
  return lanes;
}

// Uses a canvas, because tens of thousands of DOM elements would render slowly.
function renderTimeline(attempts) {
  const [labelWidth, axisHeight, maxHeight] = [110, 22, 7000];
  const lanes = assignLanes(attempts);
  const laneHeight = Math.min(Math.max(3, Math.min(20, Math.floor(560 / lanes.length))), maxHeight / lanes.length);
  const height = axisHeight + lanes.length * laneHeight;
  const origin = attempts.reduce((first, attempt) => Math.min(first, attempt.startMillis), Infinity);
  const fullRange = [origin, Math.max(origin + 1, findMax(attempts.map(attempt => attempt.endMillis)))];
  let [from, to] = fullRange;

  const canvas = createHtmlElement("canvas", {class: "timeline", style: `height:${height}px`, role: "img",
    "aria-label": `${formatCountWithNoun(attempts.length, "attempt")} on ${formatCountWithNoun(lanes.filter(lane => lane.label).length, "executor")}`});
  let width = 0;
  const convertToX = millis => labelWidth + (millis - from) / (to - from) * (width - labelWidth);
  const convertToMillis = x => from + (Math.max(x, labelWidth) - labelWidth) / (width - labelWidth) * (to - from);

  function drawAxis(context) {
    const approximateStep = Math.max(1, (to - from) / 8);
    const unit = 10 ** Math.floor(Math.log10(approximateStep));
    const step = unit * [1, 2, 5, 10].find(factor => unit * factor >= approximateStep);
    for (let offset = Math.ceil((from - origin) / step) * step; origin + offset < to; offset += step) {
      context.fillStyle = "#e4e7eb";
      context.fillRect(convertToX(origin + offset), 4, 1, height);
      context.fillStyle = "#616e7c";
      context.fillText(`${offset / 1000} s`, convertToX(origin + offset) + 4, 10);
    }
  }

  function drawAttempts(context, failedOnly) {
    lanes.forEach((lane, index) => {
      for (const attempt of lane.attempts) {
        if ((attempt.ending === "Failed") !== failedOnly || attempt.endMillis < from || attempt.startMillis > to) continue;
        const left = Math.max(labelWidth, convertToX(attempt.startMillis));
        context.fillStyle = OUTCOME_COLORS[attempt.ending] ?? getStageColor(attempt.stage);
        context.fillRect(left, axisHeight + index * laneHeight, Math.max(failedOnly ? 3 : 1, convertToX(attempt.endMillis) - left - 1), laneHeight * 0.85);
      }
    });
  }

  function drawTimeline(selection) {
    width = canvas.clientWidth;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "11px system-ui, sans-serif";
    context.textBaseline = "middle";
    drawAxis(context);
    let minLabelY = 0;
    lanes.forEach((lane, index) => {
      const middle = axisHeight + (index + 0.45) * laneHeight;
      if (lane.label && middle >= minLabelY) {
        context.fillText(lane.label, 0, middle, labelWidth - 6);
        minLabelY = middle + 13;
      }
    });
    // Failed attempts are drawn last, so that other attempts cannot cover them.
    drawAttempts(context, false);
    drawAttempts(context, true);
    if (selection) {
      context.fillStyle = "#1f293333";
      context.fillRect(selection[0], 0, selection[1] - selection[0], height);
    }
  }

  let dragStart = null;
  canvas.addEventListener("mousedown", event => dragStart = event.offsetX);
  canvas.addEventListener("mousemove", event => dragStart !== null && drawTimeline([dragStart, event.offsetX]));
  for (const name of ["mouseup", "mouseleave"]) {
    canvas.addEventListener(name, event => {
      if (dragStart === null) return;
      const [left, right] = [Math.min(dragStart, event.offsetX), Math.max(dragStart, event.offsetX)];
      if (right - left > 4 && convertToMillis(right) - convertToMillis(left) >= 1) [from, to] = [convertToMillis(left), convertToMillis(right)];
      dragStart = null;
      drawTimeline();
    });
  }
  canvas.addEventListener("dblclick", () => {
    [from, to] = fullRange;
    drawTimeline();
  });
  attachTooltip(canvas, (x, y) => {
    const candidates = lanes[Math.floor((y - axisHeight) / laneHeight)]?.attempts
      .filter(attempt => x >= labelWidth && convertToX(attempt.startMillis) - 1 <= x && x <= convertToX(attempt.endMillis) + 1) ?? [];
    const attempt = candidates.find(candidate => candidate.ending === "Failed") ?? candidates[0];
    return attempt ? describeAttempt(attempt) : "";
  });
  new ResizeObserver(() => drawTimeline()).observe(canvas);

  const renderSwatch = (color, label) => createHtmlElement("span", {}, createHtmlElement("i", {style: `background:${color}`}), label);
  const stages = [...new Set(attempts.map(attempt => attempt.stage))].sort((a, b) => a - b);
  return [
    createHtmlElement("div", {class: "legend"},
      stages.map(stage => renderSwatch(getStageColor(stage), getStageName(stage))),
      Object.entries(OUTCOME_COLORS).map(([ending, color]) => renderSwatch(color, ending)),
      createHtmlElement("span", {}, "Drag to zoom, double-click to return.")),
    createHtmlElement("div", {class: "scroll"}, canvas),
  ];
}
