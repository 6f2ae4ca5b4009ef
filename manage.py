#!/usr/bin/env python3
from citesift.cli import main

if __name__ == "__main__":
    main()
