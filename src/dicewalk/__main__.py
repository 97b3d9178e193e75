from dicewalk.cli import main

raise SystemExit(main())
