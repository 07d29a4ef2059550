"""A comic's music and cues."""

import snd
from panels import sources
from panels.schema import field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panels.schema import Table
    from panels.screen import Screen


def name_of(path: str) -> str:
    """What `snd` calls a file. The packer names those outside its two folders by their paths."""
    parts = path.split("/")
    return parts[1].rsplit(".", 1)[0] if len(parts) == 2 and parts[0] in ("audio", "sounds") else path


class Sounds:
    def __init__(self, options: "Table", screen: "Screen") -> None:
        self._options, self._screen = options, screen
        self._music: int | None = None
        self._cues: set[int] = set()

    def find(self, audio: "Table") -> int | None:
        path = sources.resolve(self._options, "audio", audio["file"])
        sound = snd.id(name_of(path))
        if sound is None:
            self._screen.report(f"the sound {path} is missing")
        return sound

    def music(self, audio: "Table | None") -> None:
        """Replace the comic's music. The game's own plays on under a comic that has none."""
        if self._music is not None:
            snd.stop(self._music)
        self._music = self.find(audio) if audio else None
        if audio and self._music is not None:
            snd.music(self._music, field(audio, "volume", 1), bool(audio.get("loop")))

    def cue(self, audio: "Table") -> None:
        sound = self.find(audio)
        if sound is not None:
            self._cues.add(sound)
            snd.play(sound, field(audio, "volume", 1))

    def stop(self) -> None:
        self.music(None)
        while self._cues:
            snd.stop(self._cues.pop())
