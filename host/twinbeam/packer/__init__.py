"""Turns a game's folder into what the game chip's flash holds."""
