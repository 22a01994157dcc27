from lingxi_core.cli import main

main()
