"""From the file names in a comic to paths in the game's folder."""

from panels.schema import is_safe, method_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from panels.schema import Table

_MOUNT_POINT = "/rom/"


def file_source(base_dir: str = "") -> "Table":
    """The source that finds pictures in `base_dir`/images and sounds in `base_dir`/audio."""

    def path(folder: str, name: str) -> str:
        if not is_safe(name):
            raise ValueError(f"panels: {name} is not inside {folder}/")
        return (base_dir.rstrip("/") + "/" if base_dir else "") + folder + "/" + name

    return {"image_path": lambda name: path("images", name), "audio_path": lambda name: path("audio", name)}


def resolve(options: "Table", kind: str, name: str) -> str:
    """The path of an "image" or "audio" file, relative to the game's folder."""
    if not is_safe(name):  # a callback may have changed it since validation
        raise ValueError(f"panels: {name} is not inside the comic's folders")
    path = method_of(options.get("source") or file_source(options.get("baseDir") or ""), kind)(name) or ""
    if path.startswith(_MOUNT_POINT):
        path = path[len(_MOUNT_POINT) :]
    return "/".join([part for part in path.split("/") if part not in ("", ".")])
