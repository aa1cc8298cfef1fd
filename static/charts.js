// Draws each figure that the page carries as JSON. A point's `customdata` is the page that it opens.

function draw(chart) {
  const style = getComputedStyle(chart);
  const colour = (key, value) =>
    /color$|^\d+$/.test(key) && /^var\(--[\w-]+\)$/.test(value) ? style.getPropertyValue(value.slice(4, -1)) : value;
  const figure = JSON.parse(document.getElementById(chart.dataset.figure).textContent, colour);
  figure.layout.font.family = style.fontFamily;
  return Plotly.react(chart, figure.data, figure.layout, { displayModeBar: false, responsive: true });
}

// Changes on days close together would be named on top of each other: the later one keeps its name.
function thinLabels(chart) {
  let edge = Infinity;
  for (const label of [...chart.querySelectorAll(".annotation")].reverse()) {
    const { left, right } = label.getBoundingClientRect();
    const fits = right <= edge;
    label.style.visibility = fits ? "" : "hidden";
    if (fits) edge = left;
  }
}

for (const chart of document.querySelectorAll("[data-figure]")) {
  draw(chart).then(() => {
    chart.on("plotly_click", ({ points }) => location.assign(points[0].customdata));
    if (chart.layout.xaxis.type !== "date") return;
    thinLabels(chart);
    chart.on("plotly_afterplot", () => thinLabels(chart));
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw(chart));
}
