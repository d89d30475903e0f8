// Talking to the table. The token comes from the link, after its #.
const STORE = `turnlog ${location.pathname}`;
const SECONDS_OF_SILENCE = 40;
const SECONDS_TO_ANSWER = 20;
const SECONDS_BETWEEN_POLLS = 5;
export const TYPING_SECONDS = 0.15;

const token = location.hash.slice(1) || sessionStorage.getItem(STORE) || localStorage.getItem(STORE) || "";
const authorized = { Authorization: `Bearer ${token}` };
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
addEventListener("hashchange", () => /^#\w{20,}$/.test(location.hash) && location.reload());

// A player's token stays in the address, since Safari clears storage. The GM's leaves it, since screens get shared.
export function keepToken(isGm) {
  sessionStorage.setItem(STORE, token);
  if (isGm || !localStorage.getItem(`${STORE} gm`)) localStorage.setItem(STORE, token);
  if (isGm) localStorage.setItem(`${STORE} gm`, "yes");
  history.replaceState(null, "", isGm ? location.pathname : `#${token}`);
}

export class TurnedAway extends Error {
  constructor(status, answer) {
    super(answer.error ?? `the table answered ${status}`);
    Object.assign(this, { status, records: answer.records });
  }
}

export async function ask(route, query = {}, options = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  const response = await fetch(`api/${route}?${new URLSearchParams(given)}`, { ...options, headers: authorized });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new TurnedAway(response.status, answer);
  return answer;
}

export const tell = (route, body = {}, query = {}, options = {}) =>
  ask(route, query, { method: "POST", body: JSON.stringify(body), ...options });

export async function uploadFile(file) {
  const name = file.name
    .normalize()
    .replace(/[^\p{L}\p{N} .,()+'_-]/gu, "_")
    .replace(/^[^\p{L}\p{N}]+/u, "");
  await ask(`files/${encodeURIComponent(name)}`, {}, { method: "PUT", body: file });
  return name;
}

// It is sent again under the same id until the table answers, so a post is neither lost nor played twice.
// `goesOn` is asked after each failure, and null is the answer once it says no.
export async function post(line, after, goesOn) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (let wait = 0.5; ; wait = Math.min(wait * 2, 5)) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), SECONDS_TO_ANSWER * 1000);
    try {
      return await tell("act", { line, after, id }, {}, { signal: abort.signal });
    } catch (error) {
      if (error instanceof TurnedAway && ![408, 502, 503, 504].includes(error.status)) throw error;
      if (!(await goesOn(wait))) return null;
    } finally {
      clearTimeout(timer);
    }
  }
}

// A phone that slept has a dead stream and does not know it, so waking, or a long silence, starts another.
// A browser allows only six streams to a server, so a tab that is not being looked at asks now and then instead.
export async function listen(lastSeen, onNews, onTrouble) {
  let abort = null;
  const restart = () => abort?.abort();
  addEventListener("online", restart);
  document.addEventListener("visibilitychange", restart);
  for (;;) {
    abort = new AbortController();
    try {
      await (document.hidden ? poll : follow)(abort, lastSeen(), onNews);
    } catch (error) {
      if (error.name !== "AbortError") onTrouble(error);
      if (error.status === 401) return;
    }
    await pause(abort.signal.aborted ? 0 : 1);
  }
}

async function poll({ signal }, after, onNews) {
  await Promise.race([
    pause(SECONDS_BETWEEN_POLLS),
    new Promise((resolve) => signal.addEventListener("abort", resolve)),
  ]);
  if (!after || (await ask("records", { after }, { signal })).length) await onNews();
}

async function follow(abort, after, onNews) {
  const response = await fetch(`api/stream?after=${after}`, { headers: authorized, signal: abort.signal });
  if (!response.ok) throw new TurnedAway(response.status, await response.json().catch(() => ({})));
  const reader = response.body.getReader();
  let silence = null;
  try {
    do {
      clearTimeout(silence);
      silence = setTimeout(() => abort.abort(), SECONDS_OF_SILENCE * 1000);
      onNews();
    } while (!(await reader.read()).done);
  } finally {
    clearTimeout(silence);
  }
}
