from typing import Any

GS8: int

class FrameBuffer:
    def __init__(self, buffer: Any, width: int, height: int, format: int, stride: int = ..., /) -> None: ...
    def __getattr__(self, name: str) -> Any: ...
