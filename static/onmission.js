// Small conveniences, each switched on by a data attribute.

let touched = false;
for (const type of ["input", "pointerdown", "keydown", "wheel"]) addEventListener(type, () => (touched = true));

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] :is(select, [type=checkbox])")) target.form.requestSubmit();
  if (target.name === "ticked") {
    const ticked = new FormData(target.form).getAll("ticked").length;
    for (const label of target.form.querySelectorAll("[data-ticked]")) {
      label.textContent = ticked ? `the ${ticked} ticked` : label.dataset.ticked;
    }
  }
});

document.addEventListener("click", async (event) => {
  const { confirm: question, copy: source } = event.target.dataset ?? {};
  if (question && !confirm(question)) event.preventDefault();
  if (event.target.matches("[data-print]")) print();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  if (source) {
    const snippet = document.getElementById(source);
    snippet.closest("details")?.setAttribute("open", "");
    // Browsers keep the clipboard from pages that are neither on HTTPS nor on this machine.
    getSelection().selectAllChildren(snippet);
    await navigator.clipboard?.writeText(snippet.textContent);
    event.target.textContent = navigator.clipboard ? "Copied" : "Selected";
  }
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, textarea, select");
  if ((event.key === "Escape" && typing) || (event.key === "Enter" && event.target.matches("input[data-key]"))) {
    event.target.blur();
  }
  const menu = event.key === "Escape" && document.querySelector(".menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!control) return;
  event.preventDefault();
  control.matches("input") ? control.focus() : control.click();
});

// A double click's second half would land on whatever took the first button's place.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("form button") && event.preventDefault());

// A double click must not assign, ask or spend twice. After a few seconds, sending again is meant.
const sentAt = new WeakMap();
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (event.timeStamp - sentAt.get(form) < 5000) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});

// An autosave whose reply is late or lost must not pass for someone else's change.
addEventListener("htmx:beforeSend", ({ target }) => {
  for (const last of target.querySelectorAll("[data-last-sent]")) {
    Object.assign(last, { value: last.form.elements[last.dataset.lastSent].value, disabled: false });
  }
});

// A link or a form waits for the notes to be saved, or the next page would show the old ones.
// Where saving fails, the first click is dropped, so that the reason can be read.
const notes = document.querySelector("form#notes");
let unsent = false, unsaved = false, waiting;
notes?.addEventListener("input", () => (unsent = unsaved = true));
notes?.addEventListener("htmx:beforeSend", () => (unsent = false));
notes?.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (unsent) return;
  unsaved = false;
  if (detail.xhr.responseText.trim().startsWith("Saved")) waiting?.click();
  waiting = null;
});
addEventListener("click", (event) => {
  const control = event.target.closest("a[href], form button");
  if (!unsaved || !control || control.form === notes || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  waiting = control;
}, true);

// A form that leads back to its own page leaves the manager where they were on it.
// Not after a refusal, whose notice would lie over the field that its text must go back into.
addEventListener("submit", () => sessionStorage.setItem("place", JSON.stringify([location.pathname, scrollY])));
const [lastPath, lastScroll] = JSON.parse(sessionStorage.getItem("place") ?? "[]");
sessionStorage.removeItem("place");
const refused = document.querySelector("form.notice.warning");
if (lastPath === location.pathname && !location.hash && !refused) scrollTo(0, lastScroll);

// A long list of choices starts with those that are ticked, and narrows to what is typed above it.
for (const search of document.querySelectorAll("[data-narrows]")) {
  const list = search.nextElementSibling;
  list.firstElementChild.prepend(...list.querySelectorAll("div:has(> label > :checked)"));
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  search.addEventListener("input", () => {
    for (const label of list.querySelectorAll("label")) {
      const fits = label.textContent.toLowerCase().includes(search.value.trim().toLowerCase());
      label.parentElement.hidden = !fits && !label.control.checked;
    }
  });
}

// Among many agents, one is picked by typing: its name, or a part that no other name has.
for (const select of document.querySelectorAll("select:is([name=agent], [name=target])")) {
  if (select.length <= 20) continue;
  const options = [...select.options].filter((option) => option.value);
  const none = select.querySelector("option[value='']");
  const names = Object.assign(document.createElement("datalist"), { id: `${select.id}-names` });
  names.append(...options.map((option) => new Option("", option.text)));
  const input = Object.assign(document.createElement("input"), {
    id: select.id,
    value: select.value && select.selectedOptions[0].text,
    placeholder: none?.text ?? "",
    required: select.required || !none,
    autocomplete: "off",
  });
  input.setAttribute("list", names.id);
  Object.assign(select, { id: "", hidden: true, required: false }).before(input, names);
  input.addEventListener("input", () => {
    const typed = input.value.trim();
    const fitting = options.filter((option) => option.text.toLowerCase().includes(typed.toLowerCase()));
    const whole = fitting.filter((option) => option.text.length === typed.length);
    const chosen = whole.find((option) => option.text === typed) ?? whole[0] ?? (fitting.length === 1 && fitting[0]);
    select.value = chosen ? chosen.value : "";
    input.setCustomValidity(chosen || !typed ? "" : "Choose an agent from the list.");
  });
  input.addEventListener("change", () => {
    if (select.value) input.value = select.selectedOptions[0].text;
    if (input.validity.valid) select.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

// On a phone, filters that are not in use would push the list off the screen.
const filters = document.querySelector(".filters");
if (filters && !location.search && matchMedia("(width < 800px)").matches) filters.open = false;

// On a phone the sections slide in one row: bring the current one into view.
const section = document.querySelector(".links [aria-current]");
section?.parentElement.scrollTo({ left: section.offsetLeft - (innerWidth - section.offsetWidth) / 2 });

// Mark, in the flagged steps of a transcript, the words that the flags quote.
if (document.getElementById("flag-reasons") && CSS.highlights) {
  const reasons = JSON.parse(document.getElementById("flag-reasons").textContent).toLowerCase();
  const sentences = new Intl.Segmenter("en", { granularity: "sentence" });
  const marks = new Highlight();
  for (const turn of document.querySelectorAll(".turn.cited")) {
    const texts = document.createTreeWalker(turn, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const node = texts.currentNode;
      // What a reason repeats: a whole sentence, or any 20 characters of a longer one.
      for (const { segment, index } of sentences.segment(node.data)) {
        const { length } = segment.trimEnd().replace(/\.$/, "");
        const width = Math.min(length, 20);
        for (let at = index; width >= 4 && at + width <= index + length; at++) {
          if (!reasons.includes(node.data.slice(at, at + width).toLowerCase())) continue;
          marks.add(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + width }));
        }
      }
    }
  }
  CSS.highlights.set("evidence", marks);
}

const endsAtSignIn = (xhr) => Boolean(xhr.responseURL) && new URL(xhr.responseURL).pathname === "/accounts/login/";

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // Signed out meanwhile: the sign-in page must not be swapped into this one.
  if (endsAtSignIn(detail.xhr)) detail.shouldSwap = false;
});

// Signing in, in any tab, changes the token that this page's forms were given.
function refreshTokens() {
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  if (!token) return;
  for (const field of document.querySelectorAll("[name=csrfmiddlewaretoken]")) field.value = token;
}
for (const event of ["input", "submit"]) document.addEventListener(event, refreshTokens, true);

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const signedOut = endsAtSignIn(detail.xhr);
  document.getElementById("signed-out").hidden = !signedOut;
  document.getElementById("request-failed").hidden = signedOut || Boolean(detail.successful);
});

document.addEventListener("htmx:afterSettle", () => {
  if (!touched && document.querySelector("[data-reload-if-untouched]")) location.reload();
});
