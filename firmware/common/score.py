"""Compiles note patterns, on the PC for .notes files and on the board for snd.notes(). See docs/sound.md.

All of it is in integers, so that both give the same bytes.
"""

import struct

from common.sound import FULL, LONGEST_NOTE, SCORE, TICK, TICKS_A_SECOND, VOICES, WAVES

MAX_WORDS = 20_000  # in a channel, with its repeats written out
MAX_TICKS = 3600 * TICKS_A_SECOND

SOUND_LAYOUT = "<HHi4i"  # common.sound's records
_NOTE_LAYOUT = "<iiHHHHBBBB"
_STEP_TICKS = TICKS_A_SECOND * 60 // 4 * 256  # a sixteenth at one beat a minute, in 256ths
# Pitches from C9 up, with A4 at 440 Hz.
_TOP_OCTAVE = (
    5852465,
    6200470,
    6569170,
    6959793,
    7373644,
    7812103,
    8276635,
    8768789,
    9290209,
    9842633,
    10427907,
    11047982,
)
_LETTERS = "c d ef g a b"
# Each setting's name, default, least and most.
_SETTINGS = (
    ("tempo", 120, 10, 3000),
    ("len", 1, 1, 256),
    ("volume", 100, 0, 100),
    ("attack", 0, 0, 10_000),
    ("decay", 0, 0, 10_000),
    ("sustain", 0, 0, 100),
    ("release", 10, 0, 10_000),
    ("vibrato", 0, 0, 200),
    ("transpose", 0, -48, 48),
)


def _number(what: str, text: str, low: int, high: int) -> int:
    digits = text[1:] if text[:1] in ("-", "+") else text
    if not (digits.isdigit() and low <= int(text) <= high):
        raise ValueError(f"{what} must be a whole number from {low} to {high}, not '{text}'")
    return int(text)


def _rate(milliseconds: int, span: int = FULL) -> int:
    ticks = max(1, milliseconds * TICKS_A_SECOND // 1000)
    return (span + ticks - 1) // ticks


def _split_note(word: str) -> tuple[int, str]:
    """Its semitone, or -2 if it is no note, and its octave as written."""
    semitone, rest = _LETTERS.find(word[:1] or "?"), word[1:]
    if semitone >= 0 and rest[:1] in ("#", "b"):
        semitone, rest = semitone + (1 if rest[0] == "#" else -1), rest[1:]
    elif semitone < 0:
        return -2, ""
    return semitone if not rest or rest.isdigit() else -2, rest


class _Channel:
    def __init__(self, tempo: int) -> None:
        self.settings = {setting[0]: setting[1] for setting in _SETTINGS}
        self.settings["tempo"] = tempo
        self.wave, self.octave = 0, 4
        self.notes = bytearray()
        self.words = 0
        self.ticks = 0  # up to the start of the open note
        self.end = 0  # of the open note, in 256ths of a tick
        self._remainder = 0
        self._open: tuple[int, int, tuple[int, ...]] | None = None  # None is a rest

    def take(self, word: str) -> None:
        name, equals, value = word.partition("=")
        if equals:
            self._set(name, value)
        elif word in WAVES:
            self.wave = WAVES.index(word)
        else:
            name, colon, value = word.partition(":")
            if name != "-" and (name != "." or self._open):
                self.close()
                self._open = None if name == "." else self._note(name)
            steps = _number("a length", value, 1, 256) if colon else self.settings["len"]
            length, self._remainder = divmod(steps * _STEP_TICKS + self._remainder, self.settings["tempo"])
            self.end += length
            if self.end >> 8 > MAX_TICKS:
                raise ValueError("a pattern can last an hour at most")
            if self._open and (self.end >> 8) - self.ticks > LONGEST_NOTE:
                raise ValueError("a note can last a minute at most")

    def _set(self, name: str, value: str) -> None:
        for known, _, low, high in _SETTINGS:
            if name == known:
                self.settings[name] = _number(name, value, low, high)
                return
        raise ValueError(f"no setting '{name}'; there are: " + ", ".join([known[0] for known in _SETTINGS]))

    def _pitch(self, name: str) -> int:
        semitone, octave = _split_note(name)
        if semitone == -2:
            raise ValueError(f"'{name}' is not a note, a wave or a word that was defined above")
        if octave:
            self.octave = _number("an octave", octave, 0, 8)
        key = 12 * self.octave + semitone + self.settings["transpose"]
        if not 0 <= key < 12 * 9:
            raise ValueError(f"'{name}' comes out beyond c0 to b8")
        return _TOP_OCTAVE[key % 12] >> 9 - key // 12

    def _note(self, name: str) -> tuple[int, int, tuple[int, ...]]:
        first, slides, last = name.partition(">")
        pitch, given = self._pitch(first), self.settings
        sustain = given["sustain"] * 128 // 100
        decay = _rate(given["decay"], FULL - (sustain << 8)) if given["decay"] else 0
        envelope = (_rate(given["attack"]), decay, _rate(given["release"]))
        voice = (self.wave, given["volume"] * 128 // 100, sustain, given["vibrato"] * 6 // 5)
        return pitch, self._pitch(last) if slides else pitch, envelope + voice

    def close(self) -> None:
        """Write out the open note or rest."""
        while self.ticks < self.end >> 8:
            ticks = min((self.end >> 8) - self.ticks, LONGEST_NOTE)
            first, last, rest = self._open or (0, 0, (0,) * 7)
            slide = abs(last - first) // ticks
            self.notes += struct.pack(_NOTE_LAYOUT, first, slide if last > first else -slide, ticks, *rest)
            self.ticks += ticks
        self._open = None


def _expand(text: str, defined: dict[str, list[str]]) -> list[str]:
    """A line's words, with its repeats and defined words written out."""
    words: list[str] = []
    starts = []
    for word in text.replace("|", " ").replace("[", " [ ").replace("]", " ]").split():
        if word == "[":
            starts.append(len(words))
            continue
        more, times = defined.get(word, [word]), 1
        if word[0] == "]":
            if not starts:
                raise ValueError("a ] has no [ before it on its line")
            more, times = words[starts.pop() :], _number("a repeat", word[1:].lstrip("x") or "2", 1, 256) - 1
        if len(words) + len(more) * times > MAX_WORDS:
            raise ValueError(f"more than {MAX_WORDS} notes and settings")
        words += more * times
    if starts:
        raise ValueError("a [ has no ] after it on its line")
    return words


class _Score:
    def __init__(self) -> None:
        self.defined: dict[str, list[str]] = {}
        self.channels = [("", _Channel(_SETTINGS[0][1]))]
        self.channel = self.channels[0][1]

    def take(self, line: str) -> None:
        line = (" " + line.replace("\t", " ").lower()).partition(" #")[0].strip()
        first, _, rest = line.partition(" ")
        if rest.lstrip()[:1] == "=":
            if first in WAVES or _split_note(first)[0] != -2 or first in [known[0] for known in _SETTINGS]:
                raise ValueError(f"'{first}' cannot be defined; a setting is written with no blanks around =")
            self.defined[first] = _expand(rest.lstrip()[1:], self.defined)
            return
        if first.endswith(":"):
            self._select(first)
            line = rest
        words = _expand(line, self.defined)
        self.channel.words += len(words)
        if self.channel.words > MAX_WORDS:
            raise ValueError(f"more than {MAX_WORDS} notes and settings in one channel")
        for word in words:
            self.channel.take(word)

    def _select(self, label: str) -> None:
        if label not in dict(self.channels):
            if len(self.channels) - (not self.channels[0][1].end) == VOICES:
                raise ValueError(f"more than {VOICES} channels")
            self.channels.append((label, _Channel(self.channels[0][1].settings["tempo"])))
        self.channel = dict(self.channels)[label]


def compile_score(text: str) -> bytes:
    """A SCORE. A mistake is a ValueError that starts with its line."""
    score = _Score()
    for number, line in enumerate(text.split("\n")):
        try:
            score.take(line)
        except ValueError as error:
            raise ValueError(f"line {number + 1}: {error}") from None
    channels = [channel for _, channel in score.channels if channel.end]
    if not channels:
        raise ValueError("line 1: there are no notes")
    end = max([channel.end for channel in channels])
    starts, place = [0] * VOICES, struct.calcsize(SOUND_LAYOUT)
    for number, channel in enumerate(channels):
        channel.close()
        channel.end = end
        channel.close()
        starts[number] = place
        place += len(channel.notes)
    header = struct.pack(SOUND_LAYOUT, SCORE, len(channels), (end >> 8) * TICK, *starts)
    return header + b"".join([bytes(channel.notes) for channel in channels])
