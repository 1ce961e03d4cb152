from crowdsurvey.cli import main

main()
