"""`time`, over the simulator's clock."""

import calendar
import operator
import time
from collections.abc import Callable, Sequence

_PERIOD = 1 << 30
_POWER_ON = calendar.timegm((2021, 1, 1, 0, 0, 0))  # where the port starts its calendar


class Time:
    def __init__(self, clock: Callable[[], int], sleep: Callable[[int], None]) -> None:
        self._clock = clock
        self._sleep = sleep

    def ticks_us(self) -> int:
        return self._clock() % _PERIOD

    ticks_cpu = ticks_us

    def ticks_ms(self) -> int:
        return self._clock() // 1000 % _PERIOD

    def ticks_diff(self, end: int, start: int, /) -> int:
        return (end - start + _PERIOD // 2) % _PERIOD - _PERIOD // 2

    def ticks_add(self, ticks: int, delta: int, /) -> int:
        if abs(operator.index(delta)) >= _PERIOD // 2:
            raise OverflowError("ticks interval overflow")
        return (ticks + delta) % _PERIOD

    def sleep_us(self, microseconds: int, /) -> None:
        if operator.index(microseconds) > 0:
            self._sleep(microseconds)

    def sleep_ms(self, milliseconds: int, /) -> None:
        self.sleep_us(operator.index(milliseconds) * 1000)

    def sleep(self, seconds: float, /) -> None:
        self.sleep_ms(int(seconds * 1000))

    def time_ns(self) -> int:
        return _POWER_ON * 10**9 + self._clock() * 1000

    def time(self) -> int:
        return self.time_ns() // 10**9

    def gmtime(self, seconds: int | None = None, /) -> tuple[int, ...]:
        return time.gmtime(self.time() if seconds is None else seconds)[:8]

    localtime = gmtime

    def mktime(self, fields: Sequence[int], /) -> int:
        return calendar.timegm(tuple(fields))
