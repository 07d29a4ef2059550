"""`python -m twinbeam`."""

from twinbeam.cli import main

raise SystemExit(main())
