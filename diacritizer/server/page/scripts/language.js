// The language of the interface. The text itself always runs right to left.

import { MESSAGES } from "./messages.js";
import { preferences } from "./preferences.js";

const LANGUAGES = ["ar", "en"];
const browserPrefersArabic = navigator.languages.some((tag) => tag.startsWith("ar"));
export let language = preferences.get("language") ?? (browserPrefersArabic ? "ar" : "en");

export function say(name, ...values) {
  return MESSAGES[name][LANGUAGES.indexOf(language)].replace(/\{(\d)\}/g, (_, number) => values[number]);
}

export const percent = (share) => `${Math.round(share * 100)}%`;

export function switchLanguage() {
  language = language === "ar" ? "en" : "ar";
  preferences.set("language", language);
  translatePage();
}

export function translatePage() {
  Object.assign(document.documentElement, { lang: language, dir: language === "ar" ? "rtl" : "ltr" });
  document.title = say("title");
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = say(node.dataset.text, location.host);
  for (const node of document.querySelectorAll("[data-label]")) node.setAttribute("aria-label", say(node.dataset.label));
  Object.assign(document.getElementById("language"), {
    textContent: say("otherLanguage"),
    lang: language === "ar" ? "en" : "ar",
  });
}
