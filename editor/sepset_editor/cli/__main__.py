import sys

from sepset_editor.cli import main

sys.exit(main())
