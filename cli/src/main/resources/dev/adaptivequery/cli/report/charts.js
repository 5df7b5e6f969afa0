"use strict";

const STAGE_COLORS = ["#2f6fde", "#e8930c", "#1a9e77", "#8a56d1", "#1aa3c4", "#9c7a3c", "#d161b0", "#6b8e23"];
const getStageColor = id => id === 0 ? "#52606d" : STAGE_COLORS[(id - 1) % STAGE_COLORS.length];
const getStageName = id => id === 0 ? "Planning" : `Stage ${id}`;

const formatCount = number => number.toLocaleString("en-US");
const formatCountWithNoun = (number, noun) => `${formatCount(number)} ${noun}${number === 1 ? "" : "s"}`;
const sum = numbers => numbers.reduce((total, number) => total + number, 0);
const findMax = numbers => numbers.reduce((max, number) => Math.max(max, number), 0);

function formatByteSize(size) {
  const exponent = Math.floor(Math.log2(Math.max(size, 1)) / 10);
  return exponent === 0 ? `${Math.round(size)} B` : `${(size / 1024 ** exponent).toFixed(1)} ${"KMGTPE"[exponent - 1]}iB`;
}

function formatDuration(millis) {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  return millis < 120000 ? `${(millis / 1000).toFixed(1)} s` : `${(millis / 60000).toFixed(1)} min`;
}

function groupBy(items, getKey) {
  const groups = new Map();
  for (const item of items) {
    const key = getKey(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// Every element is populated here. A string child becomes a text node, so data is never parsed as HTML.
function populateNode(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}
const createHtmlElement = (tag, attributes, ...children) => populateNode(document.createElement(tag), attributes, children);
const createSvgElement = (tag, attributes, ...children) =>
  populateNode(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const tooltip = document.body.appendChild(createHtmlElement("div", {class: "tip", hidden: ""}));

function attachTooltip(node, getTextAt) {
  node.addEventListener("mousemove", event => {
    const text = getTextAt(event.offsetX, event.offsetY);
    tooltip.hidden = !text;
    tooltip.textContent = text;
    tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 20))}px`;
    tooltip.style.top = `${Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight)}px`;
  });
  node.addEventListener("mouseleave", () => tooltip.hidden = true);
}

// A stage's column index is one more than the maximum column index of its inputs.
function renderStageGraph(stages, decisions) {
  const [width, height, gapX, gapY] = [206, 76, 44, 12];
  const positions = new Map();
  const rowCounts = [];
  for (const stage of stages) {
    const column = findMax(stage.inputs.map(input => (positions.get(input)?.column ?? 0) + 1));
    const row = rowCounts[column] ?? 0;
    rowCounts[column] = row + 1;
    positions.set(stage.id, {column, x: 1 + column * (width + gapX), y: 1 + row * (height + gapY)});
  }
  const edges = stages.flatMap(stage => stage.inputs.filter(input => positions.has(input)).map(input => {
    const [from, to] = [positions.get(input), positions.get(stage.id)];
    const [x1, y1, x2, y2] = [from.x + width, from.y + height / 2, to.x, to.y + height / 2];
    if (to.column === from.column + 1) {
      return createSvgElement("path", {class: "edge", d: `M${x1} ${y1}C${x1 + 26} ${y1} ${x2 - 26} ${y2} ${x2} ${y2}`});
    }
    // An edge that spans several columns is routed below its row, so that no box covers it.
    const lane = from.y + height + gapY / 2;
    return createSvgElement("path", {class: "edge", d: `M${x1} ${y1}C${x1 + 26} ${y1} ${x1 + 18} ${lane} ${x1 + gapX} ${lane}`
      + `H${x2 - gapX}C${x2 - 18} ${lane} ${x2 - 26} ${y2} ${x2} ${y2}`});
  }));
  const decisionsByStage = groupBy(decisions, decision => decision.stage);
  const boxes = stages.map(stage => {
    const {x, y} = positions.get(stage.id);
    const rules = [...new Set((decisionsByStage.get(stage.id) ?? []).map(decision => decision.rule))];
    const retried = stage.retries ? `, ${formatCount(stage.retries)} retried` : "";
    return createSvgElement("g", {class: `stage ${stage.phase}`, transform: `translate(${x} ${y})`},
      createSvgElement("rect", {width, height, rx: 4}),
      createSvgElement("rect", {width: 4, height, style: `fill:${getStageColor(stage.id)};stroke:none`}),
      createSvgElement("title", {}, [`${getStageName(stage.id)}: ${stage.phase}`, ...rules].join("\n")),
      createSvgElement("text", {class: "name", x: 12, y: 18}, getStageName(stage.id) + (stage.phase === "Succeeded" ? "" : ` · ${stage.phase}`)),
      createSvgElement("text", {x: 12, y: 35}, formatCountWithNoun(stage.tasks, "task") + retried),
      createSvgElement("text", {x: 12, y: 51}, `${formatCountWithNoun(stage.rows, "row")}, ${formatByteSize(stage.bytes)}`),
      createSvgElement("text", {class: "rules", x: 12, y: 67}, rules.length > 1 ? `${rules[0]} +${rules.length - 1}` : rules[0]));
  });
  return createSvgElement("svg", {width: rowCounts.length * (width + gapX) - gapX + 2, height: findMax(rowCounts) * (height + gapY)}, edges, boxes);
}

// If there are more values than bars, each bar shows the maximum of its values, so that a skewed partition stays visible.
function renderSizeChart(title, sizes, scale, noun, color) {
  const [maxBars, height] = [300, 72];
  const perBar = Math.ceil(sizes.length / maxBars);
  const bars = [];
  for (let first = 0; first < sizes.length; first += perBar) bars.push(findMax(sizes.slice(first, first + perBar)));
  const slots = Math.max(bars.length, 16);
  const outline = bars.map((size, index) => {
    const barHeight = size === 0 ? 0 : Math.max(1, height * size / scale);
    return `M${index} ${height}v${-barHeight}h0.85v${barHeight}z`;
  });
  const chart = createHtmlElement("div", {}, createSvgElement("svg", {width: "100%", height, viewBox: `0 0 ${slots} ${height}`, preserveAspectRatio: "none",
    style: "display:block;pointer-events:none;border-bottom:1px solid var(--line)"}, createSvgElement("path", {d: outline.join(""), fill: color})));
  attachTooltip(chart, x => {
    const bar = Math.floor(x / chart.clientWidth * slots);
    const range = perBar === 1 ? `${noun} ${bar}` : `largest of ${noun}s ${bar * perBar} to ${Math.min(sizes.length, (bar + 1) * perBar) - 1}`;
    return bar < bars.length ? `${range}: ${formatByteSize(bars[bar])}` : "";
  });
  const median = [...sizes].sort((a, b) => a - b)[sizes.length >> 1] ?? 0;
  return createHtmlElement("div", {class: "sizes"}, createHtmlElement("h3", {}, title), chart,
    createHtmlElement("p", {class: "soft"}, `${formatCountWithNoun(sizes.length, noun)}; median ${formatByteSize(median)}, largest ${formatByteSize(findMax(sizes))}`));
}
