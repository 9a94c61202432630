// Shortcuts and small comforts. Every page also works without them.

const POLL_MILLISECONDS = 1000;
const IN_PLACE = { preventScroll: true };
const answer = document.querySelector("form.answer");
// From the first choice in an answer until Escape, letters are its reason.
let isAnswering = false;

async function load(address) {
  const response = await fetch(address);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Replaces one part of this page with the same part of another.
async function swap(id, address) {
  const part = (await load(address)).getElementById(id);
  if (!part) return location.assign(address);
  const scrolled = document.querySelector(`#${id} .scroll`)?.scrollTop;
  document.getElementById(id).replaceWith(part);
  part.querySelector(".scroll")?.scrollTo(0, scrolled);
}

async function awaitPending() {
  for (let part; (part = document.querySelector("[data-pending]")); ) {
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    await swap(part.id, location.href);
  }
}

// Brings the records that a search finds to the top, and keeps every row's group.
async function findRecords(query) {
  const page = await load(`?${query}`);
  const outcome = document.getElementById("found");
  if (!page.getElementById("found")) {
    outcome.textContent = page.querySelector("h1").textContent;
    return;
  }
  outcome.replaceWith(page.getElementById("found"));
  const rows = answer.querySelector("tbody");
  for (const row of rows.children) row.classList.remove("found");
  for (const found of [...page.querySelectorAll("tr.found")].reverse()) {
    const row = document.getElementById(found.id) ?? found;
    row.classList.add("found");
    rows.prepend(row);
  }
}

// After a verdict, the cursor goes to whatever is asked next.
function lead(verdict) {
  if (verdict === "regroup") answer.querySelector(".groups :checked").focus();
  else answer.elements[verdict === "related" ? "relation" : "reason"].focus(IN_PLACE);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const field = event.target;
  if (event.key === "Escape") isAnswering = false;
  if (field.matches("textarea, input:not([type=radio], [type=checkbox])")) {
    if (event.key === "Escape") field.blur();
    if (event.key === field.dataset.key && !field.value) event.preventDefault();
    if (event.key === "Enter" && !event.shiftKey && field.form === answer) {
      event.preventDefault();
      if (["relation", "value"].includes(field.name)) answer.elements.reason.focus(IN_PLACE);
      else if (!event.repeat) answer.querySelector("button.primary").click();
    }
    return;
  }
  if (isAnswering && /^(\S|Dead)$/u.test(event.key)) {
    return answer.elements.reason.focus(IN_PLACE);
  }
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}" i]`);
  if (!target || event.repeat) return;
  event.preventDefault();
  if (target.type === "search") target.select();
  else target.click();
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("[data-swap], [data-back]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if ("back" in link.dataset) return history.back();
  const address = link.getAttribute("href");
  await swap(link.dataset.swap, address);
  history.replaceState(null, "", address);
  document.getElementById(link.id)?.focus(IN_PLACE);
});

document.querySelector("form.find-records")?.addEventListener("submit", (event) => {
  event.preventDefault();
  findRecords(new URLSearchParams(new FormData(event.target)));
});

answer?.addEventListener("click", (event) => {
  if (event.target.matches("[type=radio], [type=checkbox]")) isAnswering = true;
  // Arrow keys click a radio button too, and must not move the cursor.
  if (event.target.name === "verdict" && !event.target.matches(":focus-visible")) {
    lead(event.target.value);
  }
});

answer?.addEventListener("change", (event) => {
  if (event.target.closest(".groups")) answer.elements.verdict.value = "regroup";
  const { relation, verdict } = answer.elements;
  if (relation) relation.required = verdict.value === "related";
});

// A tab keeps its own author, and a new tab starts with the browser's last.
for (const field of document.getElementsByName("author")) {
  field.value = sessionStorage.author ?? localStorage.author ?? field.value;
  field.form.addEventListener("submit", () => (sessionStorage.author = field.value));
  field.addEventListener("input", () => {
    sessionStorage.author = localStorage.author = field.value;
    for (const other of document.getElementsByName("author")) other.value = field.value;
  });
}

answer?.querySelector("#value")?.select();
awaitPending();
