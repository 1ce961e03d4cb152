#!/usr/bin/env python
from crowdsurvey.cli import main

if __name__ == "__main__":
    main()
