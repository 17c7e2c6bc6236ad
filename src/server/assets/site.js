// Keeps a page up to date, and adds a few comforts. Every page also works without it.
"use strict";

const POLL_MS = 3000;
// While something marked data-soon, such as a verdict, is awaited.
const EAGER_POLL_MS = 700;
const PROJECTOR_PIXELS_A_SECOND = 50;
const PROJECTOR_REST_MS = 6000;

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)").matches;

// The server's clock counts, whatever this computer's says.
let clockError = Number(document.body.dataset.now) - Date.now();
let pageVersion = "";
// By id, what the server last sent for each live part.
const lastSent = new Map();

function showTimes() {
  for (const element of all("[data-until]")) {
    const seconds = Math.max(0, Math.ceil((element.dataset.until - Date.now() - clockError) / 1000));
    const twoDigits = (number) => String(Math.floor(number) % 60).padStart(2, "0");
    element.textContent = `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
  }
  for (const element of all("time:not([data-local])")) {
    element.textContent = new Date(element.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    element.dataset.local = "";
  }
}

// Replacing a part must not take away what someone is typing in it.
function isBeingFilledIn(part) {
  const fields = all("textarea, input:not([type=hidden])", part);
  return fields.some((field) => field === document.activeElement || field.value !== field.defaultValue);
}

function replaceContents(part, fresh) {
  const focusable = "a, button, [tabindex]";
  const focused = all(focusable, part).indexOf(document.activeElement);
  const scrolled = all(".scrolling", part).map((element) => element.scrollLeft);
  const rowTops = new Map(all("tr[id]", part).map((row) => [row.id, row.offsetTop]));
  part.toggleAttribute("data-revealing", fresh.hasAttribute("data-revealing"));
  part.replaceChildren(...fresh.childNodes);
  all(focusable, part)[focused]?.focus({ preventScroll: true });
  all(".scrolling", part).forEach((element, index) => (element.scrollLeft = scrolled[index] ?? 0));
  // A team that changes its rank slides from the old place to the new.
  const moves = all("tr[id]", part).map((row) => [row, rowTops.get(row.id) - row.offsetTop]);
  for (const [row, distance] of moves.filter(([, distance]) => distance && !prefersStillness)) {
    row.animate({ translate: [`0 ${distance}px`, "0 0"] }, { duration: 900, easing: "ease-in-out" });
  }
  if (part.hasAttribute("data-revealing")) {
    part.querySelector("[aria-current]")?.scrollIntoView({ block: "center", behavior: prefersStillness ? "auto" : "smooth" });
  }
}

async function refresh() {
  const headers = { "X-Live": "1", "If-None-Match": pageVersion };
  const response = await fetch(location.href, { headers, signal: AbortSignal.timeout(20000) });
  clockError = Number(response.headers.get("X-Now") ?? Date.now() + clockError) - Date.now();
  document.querySelector("#offline").hidden = response.status < 500;
  if (response.status !== 200) return;
  pageVersion = response.headers.get("ETag") ?? "";
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of all("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.outerHTML === lastSent.get(part.id)) continue;
    if (isBeingFilledIn(part)) {
      pageVersion = "";
      continue;
    }
    lastSent.set(part.id, fresh.outerHTML);
    replaceContents(part, fresh);
  }
  showTimes();
}

async function keepFresh() {
  for (let eagerPolls = 0; ; ) {
    // A long wait, as for the start, is not worth asking so often.
    const isEager = document.querySelector("[data-soon]") && eagerPolls++ < 40;
    await new Promise((resolve) => setTimeout(resolve, isEager ? EAGER_POLL_MS : POLL_MS));
    if (!document.hidden) await refresh().catch(() => (document.querySelector("#offline").hidden = false));
  }
}

// Scrolls down the scoreboard, rests, and begins again at the top.
function scrollProjector() {
  let restUntil = PROJECTOR_REST_MS;
  let previous = 0;
  let position = 0;
  const step = (now) => {
    const end = document.documentElement.scrollHeight - innerHeight;
    if (document.querySelector("[data-revealing], [data-reveal]")) {
      restUntil = now + PROJECTOR_REST_MS;
    } else if (now > restUntil) {
      position = position >= end ? 0 : position + (Math.min(now - previous, 100) * PROJECTOR_PIXELS_A_SECOND) / 1000;
      scrollTo(0, position);
      if (position === 0 || position >= end) restUntil = now + PROJECTOR_REST_MS;
    }
    previous = now;
    requestAnimationFrame(step);
  };
  requestAnimationFrame(step);
}

let revealing = Promise.resolve();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) {
    event.preventDefault();
  } else if (form.hasAttribute("data-reveal")) {
    event.preventDefault();
    const options = { method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual" };
    // One at a time, so that each key press shows one more result.
    revealing = revealing.then(() => fetch(form.action, options)).then(refresh).catch(console.error);
  } else if (form.id === "submit") {
    // A double click must not cost a second penalty.
    const button = form.querySelector("button");
    button.disabled = true;
    setTimeout(() => (button.disabled = false), 3000);
  }
});

document.addEventListener("keydown", (event) => {
  const form = document.querySelector("[data-reveal]");
  if (form && [" ", "ArrowRight", "PageDown"].includes(event.key) && !event.repeat) {
    event.preventDefault();
    form.requestSubmit();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.querySelector("button").click();
  }
});

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-back]")) history.back();
  if (event.target.matches("[data-print]")) print();
});

// A file's name is a better guide to its language than the last submission.
document.querySelector("#submit #file")?.addEventListener("change", (event) => {
  const extension = event.target.files[0]?.name.split(".").pop();
  const chosen = document.querySelector("#language")?.selectedOptions[0];
  // PyPy, for one, has no extension of its own, and stays chosen for Python's.
  if (chosen?.dataset.extensions === "" && extension === "py") return;
  const fitting = all("#language option").find((option) => option.dataset.extensions?.split(" ").includes(extension));
  if (fitting) fitting.selected = true;
});

// Pasted text has no file name to tell its language, which is better said before it is sent.
document.querySelector("#source")?.addEventListener("input", (event) => {
  document.querySelector("#language").required = event.target.value.trim() !== "";
});

document.documentElement.classList.add("scripted");
for (const part of all("[data-live]")) lastSent.set(part.id, part.outerHTML);
showTimes();
setInterval(showTimes, 500);
if (document.querySelector("[data-live]")) keepFresh();
if (document.body.classList.contains("projector") && !prefersStillness) scrollProjector();
