// Draws each figure that the page carries as JSON. A point's `customdata` is the page that it opens.

function draw(chart) {
  const style = getComputedStyle(chart);
  const colour = (key, value) =>
    /color$|^\d+$/.test(key) && /^var\(--[\w-]+\)$/.test(value) ? style.getPropertyValue(value.slice(4, -1)) : value;
  const figure = JSON.parse(document.getElementById(chart.dataset.figure).textContent, colour);
  figure.layout.font.family = style.fontFamily;
  return Plotly.react(chart, figure.data, figure.layout, { displayModeBar: false, responsive: true });
}

for (const chart of document.querySelectorAll("[data-figure]")) {
  draw(chart).then(() => chart.on("plotly_click", ({ points }) => location.assign(points[0].customdata)));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => draw(chart));
}
