// Shortcuts and small comforts. Every page also works without them.

const POLL_MILLISECONDS = 1000;
const IN_PLACE = { preventScroll: true };
const answer = document.querySelector("form.answer");

// Replaces one part of this page with the same part of another.
async function swap(id, address) {
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const part = page.getElementById(id);
  if (part) document.getElementById(id).replaceWith(part);
  else location.assign(address);
}

async function awaitPending() {
  for (let part; (part = document.querySelector("[data-pending]")); ) {
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    await swap(part.id, location.href);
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
  if (field.matches("textarea, input:not([type=radio], [type=checkbox])")) {
    if (event.key === "Escape") field.blur();
    if (event.key === field.dataset.key && !field.value) event.preventDefault();
    if (event.key === "Enter" && !event.shiftKey && field.form === answer) {
      event.preventDefault();
      if (field.name === "relation") answer.elements.reason.focus(IN_PLACE);
      else if (!event.repeat) answer.querySelector("button.primary").click();
    }
    return;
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

answer?.addEventListener("click", (event) => {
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

if (answer) {
  const { author } = answer.elements;
  author.value = localStorage.getItem("author") ?? author.value;
  answer.addEventListener("submit", () => localStorage.setItem("author", author.value));
}

awaitPending();
