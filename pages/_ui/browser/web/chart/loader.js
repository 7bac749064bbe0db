// plotly.js, fetched once from this app's own server. An offline page has it already.

let address;
let loading;

export function findPlotlyAt(found) {
  address = found;
}

export function loadPlotly() {
  loading ??= window.Plotly ?? new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = address;
    script.addEventListener("load", () => resolve(window.Plotly));
    script.addEventListener("error", () => {
      loading = undefined;
      reject(new Error("The charts could not be loaded. Reload the page to try again."));
    });
    document.head.append(script);
  });
  return loading;
}
