"""What both chips and the PC agree on."""
