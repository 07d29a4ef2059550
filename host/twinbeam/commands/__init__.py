"""One module for each subcommand of `twinbeam`."""
