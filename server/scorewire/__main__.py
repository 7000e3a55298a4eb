from scorewire.cli import main

main()
