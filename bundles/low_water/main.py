"""Low Water: a comic about a letter that is thirty-one years late. SELECT leaves, and keeps your place."""

from story import COMIC

import panels

panels.Settings.defaultFrameSize = 240
panels.Settings.scrollSpeed = 120
panels.Settings.borderColor = panels.Settings.backgroundColor = panels.rgb(42, 31, 51)

result, error = panels.start(COMIC, {"resume": True})
print("Low Water:", result)
