from tui_nav.cli import main

main()
