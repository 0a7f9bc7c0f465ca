"""``python -m dashboard`` is ``capsule-lab``."""

from dashboard.cli import main

raise SystemExit(main())
