from citesift.cli import main

main()
