"""What synthetic signs say: words in five languages, prices, hours, phone numbers and codes."""

import random
import re
import unicodedata
from collections.abc import Mapping
from itertools import accumulate

import wordfreq

from ..core.errors import DatasetError
from ..core.orthography import script_of, to_capitals

LANGUAGE_SHARES = {"en": 0.42, "el": 0.33, "fr": 0.11, "de": 0.07, "it": 0.07}
VOCABULARY_SIZE = 60_000
FREQUENCY_POWER = 0.5  # flattens running text's frequencies: signs hold few function words
LENGTH_DISCOUNT = 0.75  # for each letter past the fifth: words on signs are short
# In a pattern, 9 is any digit, 2 a digit up to 2 and 5 a digit up to 5.
_NUMBER_PATTERNS = """
    9 99 99 99 999 9999 2999 99999 9,99 9.99 99,99 €9,99 9,99€ 99€ €99 $9.99 $99 £9.99 99% 99% -99% 29:59 9:59
    9:59-29:59 9-29 29/29 99/99/2999 #99-99 999-9999 2299999999 +99 (999) 9.999 9+9 9* 99h 9am 9pm No.9
""".split()
_MARKED = """
    {}. {}. {}, {}, {}! {}! {}? {}: {}; ({}) ({} {}) "{}" "{} {}" '{}' #{} @{} {}* {}... & &
    {}-{} {}-{} {}/{} {}&{} {}_{} {}+{} {}@{}
""".split()
_LANGUAGE_MARKED = {
    "en": ["{}'s", "{}'s", "www.{}.com", "{}.com"],
    "fr": ["l'{}", "d'{}"],
    "it": ["l'{}", "dell'{}"],
    "de": ["{}straße"],
}


def word_frequencies(language: str, size: int = VOCABULARY_SIZE) -> dict[str, float]:
    """A language's commonest words, in small letters, with their frequencies."""
    try:
        frequencies = wordfreq.get_frequency_dict(language)
    except LookupError as error:
        raise DatasetError(f"no word list for the language {language!r}") from error
    # wordfreq folds case, which loses the final sigma and splits some accents off.
    words = (word for word in wordfreq.top_n_list(language, size) if not any(map(str.isdigit, word)))
    return {re.sub(r"(?<=.)σ$", "ς", unicodedata.normalize("NFC", word)): frequencies[word] for word in words}


class Phrases:
    """Draws sign text that stays within an alphabet."""

    def __init__(self, alphabet: str, shares: Mapping[str, float] = LANGUAGE_SHARES) -> None:
        self._alphabet = frozenset(alphabet)
        self._shares = shares
        self._words: dict[str, tuple[list[str], list[float]]] = {}
        self._letters: dict[str | None, list[str]] = {}
        for character in alphabet:
            self._letters.setdefault(script_of(character), []).append(character)
        for language in shares:
            usable = {
                w: f for w, f in word_frequencies(language).items() if self._fits(w) or self._fits(to_capitals(w))
            }
            if not usable:
                raise DatasetError(f"the alphabet spells no word of the language {language!r}")
            weights = (f**FREQUENCY_POWER * LENGTH_DISCOUNT ** max(len(w) - 5, 0) for w, f in usable.items())
            self._words[language] = list(usable), list(accumulate(weights))

    def _fits(self, text: str) -> bool:
        return self._alphabet.issuperset(text)

    def line(self, word_count: int, rng: random.Random) -> list[str]:
        """Words of one language, set in one style of capitals."""
        language = rng.choices(list(self._shares), list(self._shares.values()))[0]
        words: list[str] = []
        while len(words) < word_count:
            style = rng.choices([to_capitals, str.capitalize, str.lower], [0.5, 0.25, 0.25])[0]
            drawn = (self._token(language, rng) for _ in range(word_count - len(words)))
            words += filter(self._fits, map(style, drawn))
        return words

    def _token(self, language: str, rng: random.Random) -> str:
        words, cumulative_weights = self._words[language]
        first, second = rng.choices(words, cum_weights=cumulative_weights, k=2)
        if language == "de" and rng.random() < 0.4:
            first = first.replace("ss", "ß")  # the word list has folded it away
        kind = rng.random()
        if kind < 0.07:
            return re.sub(r"[259]", lambda most: str(rng.randint(0, int(most[0]))), rng.choice(_NUMBER_PATTERNS))
        if kind < 0.13:  # letters in any order: brands, codes, and the rare letters
            letters = self._letters.get(script_of(first[0]), [first[0]])
            return "".join(rng.choice(letters if rng.random() < 0.5 else first + second) for _ in first[:6] + " ")
        if kind < 0.14:
            return first[: rng.randint(1, 2)] + str(rng.randint(0, 120))
        if kind < 0.22:
            return rng.choice(_MARKED + 3 * _LANGUAGE_MARKED.get(language, [])).format(first, second[:5])
        return first
