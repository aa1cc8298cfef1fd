// Small conveniences, each switched on by a data attribute.

let touched = false;
for (const type of ["input", "pointerdown", "keydown", "wheel"]) addEventListener(type, () => (touched = true));

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] select")) target.form.requestSubmit();
});

document.addEventListener("click", async (event) => {
  const { confirm: question, copy: source } = event.target.dataset ?? {};
  if (question && !confirm(question)) event.preventDefault();
  if (source) {
    const snippet = document.getElementById(source);
    // Browsers keep the clipboard from pages that are neither on HTTPS nor on this machine.
    getSelection().selectAllChildren(snippet);
    await navigator.clipboard?.writeText(snippet.textContent);
    event.target.textContent = navigator.clipboard ? "Copied" : "Selected";
  }
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // Signed out meanwhile: the sign-in page must not be swapped into this one.
  if (new URL(detail.xhr.responseURL).pathname === "/accounts/login/") {
    detail.shouldSwap = false;
    detail.isError = true;
  }
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("request-failed").hidden = Boolean(detail.successful);
});

document.addEventListener("htmx:afterSettle", () => {
  if (!touched && document.querySelector("[data-reload-if-untouched]")) location.reload();
});
