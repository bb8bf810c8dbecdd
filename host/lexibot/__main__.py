from lexibot.cli import main

main()
