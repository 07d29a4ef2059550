"""`twinbeam bench`: cycle counts on the emulated chips, and timings on this PC."""
