"""The keyboard and any gamepads, as the console's one pad."""

import pygame
from pygame._sdl2 import controller

from twinbeam.player.buttons import Button

# By position, so that they fall under the same fingers on every keyboard layout.
KEYS = {
    pygame.KSCAN_UP: Button.UP,
    pygame.KSCAN_W: Button.UP,
    pygame.KSCAN_DOWN: Button.DOWN,
    pygame.KSCAN_S: Button.DOWN,
    pygame.KSCAN_LEFT: Button.LEFT,
    pygame.KSCAN_A: Button.LEFT,
    pygame.KSCAN_RIGHT: Button.RIGHT,
    pygame.KSCAN_D: Button.RIGHT,
    pygame.KSCAN_Z: Button.A,
    pygame.KSCAN_SPACE: Button.A,
    pygame.KSCAN_X: Button.B,
    pygame.KSCAN_RETURN: Button.START,
    pygame.KSCAN_BACKSPACE: Button.SELECT,
}
GAMEPAD_BUTTONS = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: Button.UP,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: Button.DOWN,
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: Button.LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: Button.RIGHT,
    pygame.CONTROLLER_BUTTON_A: Button.A,
    pygame.CONTROLLER_BUTTON_B: Button.B,
    pygame.CONTROLLER_BUTTON_START: Button.START,
    pygame.CONTROLLER_BUTTON_BACK: Button.SELECT,
}
STICK = {
    pygame.CONTROLLER_AXIS_LEFTX: (Button.LEFT, Button.RIGHT),
    pygame.CONTROLLER_AXIS_LEFTY: (Button.UP, Button.DOWN),
}
DEAD_ZONE = 12000  # of 32,767

Source = tuple[int, str, int]  # a device, a kind of control, and which one
KEYBOARD = -1


class Controls:
    def __init__(self) -> None:
        controller.init()  # Gamepads already plugged in are announced like new ones.
        self._gamepads: list[controller.Controller] = []  # They send events only while open.
        self._held: dict[Source, int] = {}
        self._tapped = 0

    def handle(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                button = KEYS.get(event.scancode, 0) if event.type == pygame.KEYDOWN else 0
                self._set((KEYBOARD, "key", event.scancode), button)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                button = (
                    GAMEPAD_BUTTONS.get(event.button, 0) if event.type == pygame.CONTROLLERBUTTONDOWN else 0
                )
                self._set((event.instance_id, "button", event.button), button)
            case pygame.CONTROLLERAXISMOTION if event.axis in STICK:
                button = STICK[event.axis][event.value > 0] if abs(event.value) > DEAD_ZONE else 0
                self._set((event.instance_id, "axis", event.axis), button)
            case pygame.CONTROLLERDEVICEADDED if controller.is_controller(event.device_index):
                self._gamepads.append(controller.Controller(event.device_index))
            case pygame.CONTROLLERDEVICEREMOVED:
                self._gamepads = [gamepad for gamepad in self._gamepads if gamepad.attached()]
                self._held = {source: b for source, b in self._held.items() if source[0] != event.instance_id}

    def sample(self) -> int:
        """The buttons held now, and those tapped since the last sample: a quick press is never lost."""
        buttons, self._tapped = self._tapped, 0
        return buttons | sum(set(self._held.values()))

    def _set(self, source: Source, button: int) -> None:
        self._held[source] = button
        self._tapped |= button
