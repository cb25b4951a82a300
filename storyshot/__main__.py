from storyshot.cli import main

main()
