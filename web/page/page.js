import { languageOf, speak } from "./speech.js";

const LIVE_SIDE_PX = 1280;
const REPEAT_AFTER_MS = 15000; // a live sign is announced again once it has been out of view for so long
const RETRY_MS = 1000;
const DETAILS = /^(addr:street|addr:housenumber|address|street|phone|opening_hours)$/i;

const $ = (id) => document.getElementById(id);
const tell = (message) => { $("status").textContent = message; };

let turn = 0; // answers to earlier turns are dropped
let phrases = [];

function shopOf({ shop }) {
  if (!shop) return "";
  const columns = Object.keys(shop).filter((column) => shop[column]);
  const name = columns.find((column) => /^name$/i.test(column)) ?? columns.find((column) => /name|brand/i.test(column));
  const shown = [name, ...columns.filter((column) => DETAILS.test(column))].filter(Boolean);
  return `Shop: ${shown.map((column) => shop[column]).join(", ")}`;
}

function itemOf(sign) {
  const item = $("sign").content.cloneNode(true);
  const [text, shop, copy] = [".text", ".shop", "button"].map((part) => item.querySelector(part));
  Object.assign(text, { textContent: sign.text, lang: languageOf(sign.text) });
  shop.textContent = shopOf(sign);
  copy.setAttribute("aria-label", `Copy ${sign.text}`);
  copy.onclick = async () => {
    getSelection().selectAllChildren(text);
    // Over plain HTTP, browsers offer only the older way.
    await (navigator.clipboard?.writeText(sign.text) ?? document.execCommand("copy"));
    tell(`Copied ${sign.text}`);
  };
  return item;
}

function show({ width, height, words, signs }) {
  $("view").style.aspectRatio = `${width} / ${height}`;
  $("outlines").setAttribute("viewBox", `0 0 ${width} ${height}`);
  $("outlines").replaceChildren(...words.map(({ polygon }) => {
    const outline = document.createElementNS("http://www.w3.org/2000/svg", "polygon");
    outline.setAttribute("points", polygon.join(" "));
    return outline;
  }));
  const fresh = signs.map((sign) => [sign.text, shopOf(sign)].filter(Boolean).join(". "));
  if (fresh.join("\n") !== phrases.join("\n")) $("signs").replaceChildren(...signs.map(itemOf)); // or focus is lost
  phrases = fresh;
}

function say(texts) {
  if (!speak(texts)) tell("This browser has no voice on the device. A screen reader can read the list.");
}

function announce(opening, texts) {
  tell([opening, ...texts].filter(Boolean).join(". "));
  if ($("automatic").checked) say(texts.length ? texts : [opening]);
}

async function ask(picture, query = "") {
  const body = new FormData();
  body.append("file", picture);
  const response = await fetch(`read${query}`, { method: "POST", body }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Stops the camera, clears the results, and returns the new turn. */
function begin(isLive) {
  $("live").srcObject?.getTracks().forEach((track) => track.stop());
  $("live").srcObject = null;
  $("camera").textContent = isLive ? "Stop the camera" : "Start the camera";
  [$("view").hidden, $("live").hidden, $("photo").hidden] = [true, !isLive, isLive];
  window.speechSynthesis?.cancel();
  return ++turn;
}

async function readPhoto(file) {
  if (!file) return;
  const own = begin(false);
  show({ width: 1, height: 1, words: [], signs: [] });
  URL.revokeObjectURL($("photo").src);
  $("photo").src = URL.createObjectURL(file);
  tell("Reading…");
  try {
    const result = await ask(file);
    if (own !== turn) return;
    show(result);
    $("view").hidden = false;
    const count = phrases.length;
    const page = result.pages ? ` on the first of ${result.pages} pages` : "";
    announce(`${count || "No"} sign${count === 1 ? "" : "s"} found${page}`, phrases.slice(0, 5));
  } catch (error) {
    if (own === turn) announce(`The photo was not read: ${error.message}`, []);
  }
}

function snapshot(video) {
  const scale = Math.min(1, LIVE_SIDE_PX / Math.max(video.videoWidth, video.videoHeight));
  const canvas = new OffscreenCanvas(Math.round(video.videoWidth * scale), Math.round(video.videoHeight * scale));
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
}

/** One frame is on its way at a time, so the view cannot fall behind. */
async function watch(own) {
  const heard = new Map();
  while (own === turn) {
    try {
      const [before, result] = [phrases, await ask(await snapshot($("live")), "?live=true")];
      if (own !== turn) return;
      show(result);
      $("view").hidden = false;
      for (const [phrase, time] of heard) if (Date.now() - time > REPEAT_AFTER_MS) heard.delete(phrase);
      const steady = phrases.filter((phrase) => before.includes(phrase)); // one frame's misreading is not announced
      const news = steady.filter((phrase) => !heard.has(phrase));
      steady.forEach((phrase) => heard.set(phrase, Date.now()));
      if (news.length) announce("", news);
    } catch (error) {
      if (own === turn) tell(`Trying again: ${error.message}`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

async function toggleCamera() {
  if (!$("live").hidden) {
    begin(false);
    return tell("The camera is off.");
  }
  if (!navigator.mediaDevices) return tell("The live camera needs HTTPS. You can still take a photo.");
  const own = begin(true);
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: LIVE_SIDE_PX } });
    if (own !== turn) return stream.getTracks().forEach((track) => track.stop());
    $("live").srcObject = stream;
    await $("live").play();
  } catch (error) {
    if (own !== turn) return;
    begin(false);
    return tell(`The camera did not start: ${error.message}`);
  }
  tell("The camera is on.");
  watch(own);
}

for (const [button, input] of [[$("take"), $("taken")], [$("choose"), $("chosen")]]) {
  button.onclick = () => input.click();
  input.onchange = () => {
    readPhoto(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  };
}
$("camera").onclick = toggleCamera;
$("speak").onclick = () => say(phrases.length ? phrases : ["No signs"]);
document.onpaste = (event) => readPhoto(event.clipboardData.files[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  readPhoto(event.dataTransfer.files[0]);
};
