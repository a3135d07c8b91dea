// Speaking with the device's own voices. An online voice would send the text away.

export const languageOf = (text) => (/\p{Script=Greek}/u.test(text) ? "el" : "");

/** Returns whether the device has a voice. */
export function speak(texts) {
  const voices = window.speechSynthesis?.getVoices().filter((voice) => voice.localService) ?? [];
  if (!voices.length) return false;
  for (const text of texts) {
    const language = languageOf(text) || navigator.language.slice(0, 2);
    const utterance = new SpeechSynthesisUtterance(text);
    utterance.voice = voices.find((voice) => voice.lang.startsWith(language)) ?? voices[0];
    speechSynthesis.speak(utterance);
  }
  return true;
}

window.speechSynthesis?.getVoices(); // some browsers load their voices only when first asked
