"""The recorded effects. The music and the beeps are the .notes files in sounds/."""

import numpy as np

from twinbeam.bundle.wav import RATE


def explosion(seconds, depth, peak, seed):
    """Noise that darkens as it dies, over a falling thump."""
    time = np.arange(round(seconds * RATE)) / RATE
    hiss = np.fft.rfft(np.random.default_rng(seed).normal(size=len(time)))
    hertz = np.fft.rfftfreq(len(time), 1 / RATE)
    wave = np.sin(2 * np.pi * depth * 0.25 * (1 - np.exp(-time * 8))) * np.exp(-time * 7 / seconds) * 1.5
    for cutoff, decay in ((depth * 50, 22), (depth * 12, 8), (depth * 3, 3.5)):
        band = np.fft.irfft(hiss / (1 + (hertz / cutoff) ** 2), len(time))
        wave += band / band.std() * np.exp(-time * decay / seconds) * 0.6
    wave = np.tanh(wave * 0.7) * np.minimum(1, time * 500) * np.minimum(1, (seconds - time) * 8)
    return (wave * peak * 32767).astype(np.int16)


def all_noises():
    return {"burst": explosion(0.4, 90, 0.25, 1), "blast": explosion(1.6, 48, 0.42, 2)}
