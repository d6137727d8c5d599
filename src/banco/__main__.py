from banco.cli.main import main

main()
