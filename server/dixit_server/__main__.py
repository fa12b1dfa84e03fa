"""`python -m dixit_server` is the `dixit` command."""

from dixit_server.cli.main import main

if __name__ == "__main__":
    main()
