"""The PC side of Twinbeam: simulator, emulator, packer, kernel compiler and device tools."""
