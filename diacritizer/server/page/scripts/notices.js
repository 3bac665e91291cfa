// What the page tells the user: progress, a passing notice, or a problem that stays until it is closed.

import { Offline } from "./api.js";
import { byId } from "./dom.js";
import { say } from "./language.js";

const NOTICE_MILLISECONDS = 4000;
let noticeTimer;

/** An error whose message is already in the user's language. */
export class Refusal extends Error {}

export function notify(text) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").textContent = ""), NOTICE_MILLISECONDS);
}

export function showProblem(error) {
  const known = error instanceof Refusal ? error.message : error instanceof Offline ? say("needsServer") : null;
  byId("problem-title").textContent = known ?? say("failed");
  byId("problem-cause").textContent = known ? "" : error.message;
  byId("problem").hidden = false;
}

export function clearProblem() {
  byId("problem").hidden = true;
}

/** `share` runs from 0 to 1, where the bar goes away. Without it, the bar only shows that work is going on. */
export function showProgress(share) {
  const bar = byId("progress");
  bar.hidden = share === 1;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

/** Run what the user asked for, and show why if it fails. */
export async function attempt(task) {
  clearProblem();
  showProgress();
  try {
    await task();
  } catch (error) {
    showProblem(error);
  } finally {
    showProgress(1);
  }
}
