// plotly.js, fetched once from this app's own server.

let loading;

export function loadPlotly(address) {
  loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = address;
    // Streamlit's own copy of plotly takes the same global name, so keep a reference to ours.
    script.addEventListener("load", () => resolve(window.Plotly));
    script.addEventListener("error", () => {
      loading = undefined;
      reject(new Error("The charts could not be loaded. Reload the page to try again."));
    });
    document.head.append(script);
  });
  return loading;
}
